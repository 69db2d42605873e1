apiVersion: v1
kind: ConfigMap
metadata: {{- include "shirabe.metadata" (list . "config") | nindent 2 }}
data:
  {{- /* JSON is YAML, and reads the same in Helm's YAML 1.1 and Shirabe's 1.2. */}}
  config.yaml: | {{- toPrettyJson .Values.config | nindent 4 }}
