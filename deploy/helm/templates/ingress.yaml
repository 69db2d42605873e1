{{- if .Values.ingress.enabled }}
{{- $id := list . "gateway" }}
{{- with .Values.ingress }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ toJson . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - hosts: [{{ toJson .host }}]
      secretName: {{ toJson .tlsSecret }}
  {{- end }}
  rules:
    - host: {{ toJson .host }}
      http:
        paths:
          {{- range .paths }}
          - path: {{ toJson .path }}
            pathType: {{ .pathType }}
            backend:
              service: { name: {{ include "shirabe.name" $id }}, port: { name: http } }
          {{- end }}
{{- end }}
{{- end }}
