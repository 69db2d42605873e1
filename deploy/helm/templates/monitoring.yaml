{{- if .Values.serviceMonitor.enabled }}
{{- $metadata := include "shirabe.metadata" (list . "metrics") | fromYaml }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- merge $metadata (pick .Values.serviceMonitor "labels") | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels: {{- omit (include "shirabe.selector" (list . "metrics") | fromYaml) "app.kubernetes.io/component" | toYaml | nindent 6 }}
  # KEDA's query tells two releases in one namespace apart by this.
  targetLabels: [app.kubernetes.io/instance]
  endpoints:
    # The stores' Services have no port of this name.
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
{{- if .Values.dashboard.enabled }}
{{- $metadata := include "shirabe.metadata" (list . "dashboard") | fromYaml }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- merge $metadata (pick .Values.dashboard "labels") | toYaml | nindent 2 }}
data:
  shirabe.json: {{ .Files.Get "dashboards/shirabe.json" | required "The chart has no dashboards/shirabe.json. Turn dashboard.enabled off." | toJson }}
{{- end }}
