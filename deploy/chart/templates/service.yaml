# It has no address of its own, since no call may land on another desktop. Each pod gets a name under it.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "da-mcp.name" . | quote }}
  labels: {{- include "da-mcp.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "da-mcp.labels" . | nindent 4 }}
  ports:
    - { name: mcp, port: 3000 }
    {{- if .Values.liveView.exposed }}
    - { name: watch, port: 3001 }
    {{- end }}
