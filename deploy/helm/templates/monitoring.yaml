{{- if .Values.monitoring.enabled }}
{{- $monitoring := .Values.monitoring }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "slipway.metadata" . | nindent 2 }}
  {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "slipway.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      interval: {{ quote $monitoring.interval }}
      authorization:
        credentials: { name: {{ quote $monitoring.tokenSecret }}, key: {{ quote $monitoring.tokenKey }} }
{{- if $monitoring.alerts }}
{{- $groups := (.Files.Get "alerts.yaml" | fromYaml).groups }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "slipway.metadata" . | nindent 2 }}
  {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups: {{- required "alerts.yaml must be a link to docs/alerts.yaml, or a copy of it." $groups | toYaml | nindent 4 }}
{{- end }}
{{- end }}
