{{- /* What the values' schema could refuse too, but not in words that say why. */}}
{{- if and (gt (int .Values.replicas) 1) (not .Values.postgres.secret) }}
{{- fail "SQLite serves one replica. For more, set postgres.secret to a Secret that holds a postgres:// URL." }}
{{- end }}
{{- if and .Values.config .Values.configSecret }}
{{- fail "Set config or configSecret, not both." }}
{{- end }}
{{- range $key, $instead := dict "database" "postgres.secret" "host" "ingress.host" "port" "service.port" }}
{{- if hasKey $.Values.config $key }}
{{- fail (printf "config.%s is set by the chart. Did you mean %s?" $key $instead) }}
{{- end }}
{{- end }}
{{- if and .Values.monitoring.enabled (not .Values.monitoring.tokenSecret) }}
{{- fail "/metrics needs a viewer's token. Set monitoring.tokenSecret to a Secret that holds one." }}
{{- end }}
