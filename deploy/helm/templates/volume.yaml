{{- if not (or .Values.postgres.secret .Values.volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "slipway.metadata" . | nindent 2 }}
  annotations:
    {{- /* Without its database, Slipway can't tell which clusters are its own to delete. */}}
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ quote .Values.volume.size }} }
{{- end }}
