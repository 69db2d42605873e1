{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata: {{- include "shirabe.metadata" (list . "keys") | nindent 2 }}
  annotations:
    # The stores' volumes outlive an uninstall, and only this password opens the database.
    helm.sh/resource-policy: keep
data: {{- include "shirabe.generated" . | nindent 2 }}
{{- end }}
