{{- range $name, $service := include "shirabe.services" . | fromJson }}
{{- $id := list $ $name }}
{{- $selector := dict "matchLabels" (include "shirabe.selector" $id | fromYaml) }}

{{- $container := dict "command" (list "shirabe") "resources" .resources "ports" (list (dict "name" "http" "containerPort" 8700)) }}
{{- range $probe, $path := dict "startup" "/healthz" "readiness" "/readyz" "liveness" "/healthz" }}
  {{- $_ := set $container (printf "%sProbe" $probe) (merge (dict "httpGet" (dict "path" $path "port" "http")) (get $service.probes $probe)) }}
{{- end }}
{{- with .preStopSeconds }}
  {{- $_ := set $container "lifecycle" (dict "preStop" (dict "sleep" (dict "seconds" .))) }}
{{- end }}

{{- $spread := list }}
{{- range .spreadOver }}
  {{- $spread = append $spread (dict "topologyKey" . "maxSkew" 1 "whenUnsatisfiable" "ScheduleAnyway" "labelSelector" $selector "matchLabelKeys" (list "pod-template-hash")) }}
{{- end }}
{{- $spec := dict "terminationGracePeriodSeconds" (add .preStopSeconds .drainSeconds) "topologySpreadConstraints" $spread }}

{{- $cache := dict "emptyDir" dict }}
{{- if and .models $.Values.embedding.cacheClaim }}
  {{- $cache = dict "persistentVolumeClaim" (dict "claimName" $.Values.embedding.cacheClaim) }}
{{- end }}
{{- $config := dict "configMap" (dict "name" (include "shirabe.name" (list $ "config"))) }}
{{- $volumes := dict "cache" (dict "path" "/var/cache/shirabe" "source" $cache) "config" (dict "path" "/etc/shirabe/config" "source" $config) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  {{- if not .autoscaling.enabled }}
  replicas: {{ int .replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector: {{- toYaml $selector | nindent 4 }}
  template: {{- include "shirabe.pod" (dict "root" $ "component" $name "pod" .pod "spec" $spec "container" $container "args" .args "env" .env "files" .files "volumes" $volumes "config" (toJson $.Values.config)) | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  {{- if ne $name "gateway" }}
  # Only for Prometheus to find the pods: work reaches them over NATS.
  clusterIP: None
  {{- end }}
  selector: {{- toYaml $selector.matchLabels | nindent 4 }}
  ports:
    - { name: http, port: 8700, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  # Not minAvailable, which would block a node's drain when there is one replica.
  maxUnavailable: {{ .maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {{- toYaml $selector | nindent 4 }}
{{- end }}
