{{- $annotations := deepCopy .Values.service.annotations }}
{{- if include "slipway.hasGkeIngress" . }}
{{- $backend := dict "default" (include "slipway.name" .) | toJson }}
{{- $annotations = merge $annotations (dict "cloud.google.com/backend-config" $backend "cloud.google.com/neg" `{"ingress":true}`) }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "slipway.metadata" . | nindent 2 }}
  annotations: {{- toYaml $annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "slipway.selector" . | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
