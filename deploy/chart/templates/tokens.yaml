{{- if not .Values.existingTokenSecret }}
{{- $name := include "da-mcp.name" . }}
{{- /* An upgrade keeps the tokens that clients already have. */}}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "da-mcp.tokenSecret" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "da-mcp.tokenSecret" . | quote }}
  labels: {{- include "da-mcp.labels" . | nindent 4 }}
data:
  {{- range $index := until (int .Values.desktops) }}
  {{- $pod := printf "%s-%d" $name $index }}
  {{ $pod | quote }}: {{ get $kept $pod | default (randAlphaNum 43 | b64enc) | quote }}
  {{- end }}
{{- end }}
