{{- if .Values.ingress.enabled }}
{{- $ingress := .Values.ingress }}
{{- $isGke := include "slipway.hasGkeIngress" . }}
{{- $annotations := dict }}
{{- if $isGke }}
{{- /* GKE reads the class from here, and not from ingressClassName. */}}
{{- $_ := set $annotations "kubernetes.io/ingress.class" $ingress.className }}
{{- if $ingress.tlsSecret }}{{ $_ = set $annotations "kubernetes.io/ingress.allow-http" "false" }}{{ end }}
{{- else }}
{{- $_ := set $annotations "nginx.ingress.kubernetes.io/proxy-read-timeout" (int $ingress.timeoutSeconds | toString) }}
{{- $_ = set $annotations "nginx.ingress.kubernetes.io/proxy-body-size" "16m" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "slipway.metadata" . | nindent 2 }}
  annotations: {{- mergeOverwrite $annotations $ingress.annotations | toYaml | nindent 4 }}
spec:
  {{- if not $isGke }}
  ingressClassName: {{ quote $ingress.className }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: {{ list $ingress.host | compact | toJson }}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "slipway.name" . }}, port: { name: http } }
{{- if $isGke }}
---
apiVersion: cloud.google.com/v1
kind: BackendConfig
metadata: {{- include "slipway.metadata" . | nindent 2 }}
spec:
  timeoutSec: {{ int $ingress.timeoutSeconds }}
  healthCheck: { type: HTTP, requestPath: /readyz, port: 8080 }
{{- end }}
{{- end }}
