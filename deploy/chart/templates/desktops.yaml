{{- $name := include "da-mcp.name" . }}
{{- $short := printf "$(POD_NAME).%s" $name }}
{{- $namespaced := printf "%s.%s" $short .Release.Namespace }}
{{- $hosts := list $short $namespaced (printf "%s.svc" $namespaced) (printf "%s.svc.%s" $namespaced .Values.clusterDomain) }}
{{- $scheme := .Values.tlsSecret | empty | ternary "HTTP" "HTTPS" }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name | quote }}
  labels: {{- include "da-mcp.labels" . | nindent 4 }}
spec:
  serviceName: {{ $name | quote }}
  replicas: {{ int .Values.desktops }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "da-mcp.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "da-mcp.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # A Service named da-mcp would otherwise set DA_MCP_PORT.
      enableServiceLinks: false
      # The server takes up to 25 s to finish its calls, and then closes the desktop.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets: {{- toYaml .Values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      containers:
        - name: desktop
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy | quote }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          envFrom: {{- toYaml .Values.envFrom | nindent 12 }}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - { name: DA_MCP_ALLOWED_HOSTS, value: {{ concat $hosts .Values.allowedHosts | join "," | quote }} }
            - { name: DA_MCP_TOKEN_PATH, value: /run/da-mcp/token }
            - { name: DA_MCP_HEADLESS, value: {{ .Values.screen | quote }} }
            - { name: DA_MCP_WATCH_HOST, value: {{ .Values.liveView.exposed | ternary "0.0.0.0" "127.0.0.1" }} }
            - { name: DA_MCP_METRICS, value: {{ .Values.metrics | quote }} }
            - { name: DA_MCP_LOG_FORMAT, value: json }
            {{- if .Values.tlsSecret }}
            - { name: DA_MCP_TLS_CERT, value: /run/da-mcp/tls/tls.crt }
            - { name: DA_MCP_TLS_KEY, value: /run/da-mcp/tls/tls.key }
            {{- else }}
            - { name: DA_MCP_ALLOW_PLAIN_HTTP, value: "on" }
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: mcp, containerPort: 3000 }
            - { name: watch, containerPort: 3001 }
          readinessProbe:
            httpGet: { path: /health, port: mcp, scheme: {{ $scheme }} }
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          # The server replaces a desktop that has died. This is for one that hangs.
          livenessProbe:
            httpGet: { path: /health, port: mcp, scheme: {{ $scheme }} }
            periodSeconds: 15
            timeoutSeconds: 5
            failureThreshold: 8
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: shm, mountPath: /dev/shm }
            # A pod sees its own token and no other.
            - { name: tokens, mountPath: /run/da-mcp/token, subPathExpr: $(POD_NAME), readOnly: true }
            {{- if .Values.tlsSecret }}
            - { name: tls, mountPath: /run/da-mcp/tls, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 2Gi } }
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 512Mi } }
        - name: tokens
          secret: { secretName: {{ include "da-mcp.tokenSecret" . | quote }}, defaultMode: 0440 }
        {{- with .Values.tlsSecret }}
        - name: tls
          secret: { secretName: {{ quote . }}, defaultMode: 0440 }
        {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.home.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.home.size | quote }}
