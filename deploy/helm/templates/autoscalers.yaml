{{- range $name, $service := include "shirabe.services" . | fromJson }}
{{- $id := list $ $name }}
{{- with $service.autoscaling }}
{{- if and .enabled $.Values.keda.enabled $service.owner }}
{{- $jobs := printf "shirabe_jobs{namespace=%q, app_kubernetes_io_instance=%q, owner=%q}" $.Release.Namespace $.Release.Name $service.owner }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "shirabe.name" $id }}
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    - type: cpu
      metricType: Utilization
      metadata:
        value: {{ quote .cpuPercent }}
    - type: prometheus
      metadata:
        serverAddress: {{ toJson $.Values.keda.prometheusUrl }}
        # Every replica reports the same counts, hence max. Running jobs count, or busy replicas would be removed.
        query: {{ printf "sum(max by (kind, status) (%s))" $jobs | toJson }}
        threshold: {{ quote .jobsPerReplica }}
      {{- with $.Values.keda.authentication }}
        authModes: bearer
      authenticationRef:
        name: {{ toJson . }}
      {{- end }}
{{- else if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "shirabe.name" $id }}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ .cpuPercent }} }
{{- end }}
{{- end }}
{{- end }}
