# How many desktops to run. Each has its own pod, token, home volume and address.
desktops: 1

image:
  repository: da-mcp
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

screen: 1366x768

# A Secret of your own with a key for each pod, named as the pod, that holds 43 letters, digits, "-" or "_".
# If empty, the chart makes one. Tools that only render the chart, such as Argo CD, need your own.
existingTokenSecret: ""

# A Secret of type kubernetes.io/tls. If empty, traffic inside the cluster is plain HTTP.
tlsSecret: ""

# Further host names under which clients reach a desktop, such as an Ingress's.
allowedHosts: []
clusterDomain: cluster.local

liveView:
  # Whether it listens on the pod's address. Otherwise only `kubectl port-forward` reaches it.
  exposed: false

metrics: true

# Further settings, and DA_MCP_SECRET_ values, as in a container's spec.
env: []
envFrom: []

home:
  size: 5Gi
  # The cluster's default if empty.
  storageClass: ""

# For a desktop with a browser. docs/servers.md has the measurements.
resources:
  requests:
    cpu: 250m
    memory: 768Mi
  limits:
    memory: 2Gi

networkPolicy:
  enabled: true
  # Who may connect. Add your Prometheus here.
  from:
    - podSelector:
        matchLabels:
          da-mcp/client: "true"
  # Whether desktops may reach public addresses. Private and link-local ones stay closed, a cloud's metadata among them.
  internet: true
  # Further egress rules, as in a NetworkPolicy.
  egress: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
