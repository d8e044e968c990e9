{{/* A StatefulSet's name must leave room for the hash that Kubernetes adds to it in a label. */}}
{{- define "da-mcp.name" -}}
{{- .Release.Name | replace "." "-" | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "da-mcp.labels" -}}
app.kubernetes.io/name: da-mcp
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "da-mcp.tokenSecret" -}}
{{- .Values.existingTokenSecret | default (printf "%s-tokens" (include "da-mcp.name" .)) -}}
{{- end -}}
