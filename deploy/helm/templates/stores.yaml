{{- range $name, $_ := include "shirabe.bundled" . | fromJson }}
{{- $id := list $ $name }}
{{- $values := (get $.Values $name).bundled }}
{{- $store := include (printf "shirabe.store.%s" $name) $ | fromYaml }}
{{- $container := dict "image" $values.image "resources" $values.resources "ports" (list (dict "name" $name "containerPort" $store.port)) }}
{{- $_ := set $container "startupProbe" (merge (dict "periodSeconds" 2 "timeoutSeconds" 2 "failureThreshold" 900) $store.alive) }}
{{- $_ := set $container "readinessProbe" (merge (dict "periodSeconds" 5 "timeoutSeconds" 4) $store.ready) }}
{{- $_ := set $container "livenessProbe" (merge (dict "periodSeconds" 20 "timeoutSeconds" 5 "failureThreshold" 15) $store.alive) }}
{{- $volumes := hasKey $store "data" | ternary (dict "data" (dict "path" $store.data)) dict }}
{{- $_ := merge $store (dict "component" $name "pod" $values.pod "container" $container "volumes" $volumes "spec" (dict "terminationGracePeriodSeconds" 60)) }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "shirabe.name" $id }}
  selector:
    matchLabels: {{- include "shirabe.selector" $id | nindent 6 }}
  template: {{- include "shirabe.pod" (set $store "root" $) | nindent 4 }}
  {{- with $values.storage }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .className }}
        storageClassName: {{ toJson . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .size }}
  {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  selector: {{- include "shirabe.selector" $id | nindent 4 }}
  ports:
    - { name: {{ $name }}, port: {{ $store.port }} }
{{- with $store.config }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
data:
  {{ $name }}.conf: {{ toJson . }}
{{- end }}
{{- end }}
