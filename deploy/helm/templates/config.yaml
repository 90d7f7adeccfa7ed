{{- if not .Values.configSecret }}
{{- /* A Secret, since webhooks' URLs and keys are in it. */}}
apiVersion: v1
kind: Secret
metadata: {{- include "slipway.metadata" . | nindent 2 }}
data:
  slipway.yaml: {{ toYaml .Values.config | b64enc }}
{{- end }}
