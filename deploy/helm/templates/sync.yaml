{{- range .Values.sync }}
{{- $sync := mergeOverwrite (deepCopy $.Values.syncDefaults) (deepCopy .) }}
{{- $component := printf "sync-%s" .name }}

{{- /* Shirabe reports a source that misses two syncs, so it must know how often to expect one. */}}
{{- $interval := .interval }}
{{- range $pattern, $time := dict `^\*/(\d+) \* \* \* \*$` "${1}m" `^\d+ \*/(\d+) \* \* \*$` "${1}h" `^(\d+ \* \* \* \*|@hourly)$` "1h" `^(\d+ \d+ \* \* \*|@daily)$` "1d" }}
  {{- if and (not $interval) (regexMatch $pattern $sync.schedule) }}
    {{- $interval = regexReplaceAll $pattern $sync.schedule $time }}
  {{- end }}
{{- end }}
{{- $interval = required (printf "The sync %s needs an interval, such as 3d: the longest wait in its schedule." .name) $interval }}

{{- $args := list "sync" (printf "--interval=%s" $interval) }}
{{- range $option, $value := set (pick . "name" "branch" "description" "service" "encoding" "forge") "groups" (join "," .groups) }}
  {{- if $value }}
    {{- $args = append $args (printf "--%s=%s" $option $value) }}
  {{- end }}
{{- end }}
{{- if .moved }}
  {{- $args = append $args "--moved" }}
{{- end }}
{{- $args = concat $args (list "--" .collection (.url | default "/source")) }}

{{- $env := include "shirabe.client" $ | fromYaml }}
{{- $_ := mergeOverwrite $env (dict "HOME" "/tmp" "SHIRABE_CACHE" "/tmp/cache" "SHIRABE_GIT_USERNAME" .username "SHIRABE_GIT_TOKEN" .token) }}
{{- with .key }}
  {{- $_ := set $env "SHIRABE_KEY" . }}
{{- end }}
{{- if .sshKey }}
  {{- $_ := set $env "GIT_SSH_COMMAND" "ssh -i /etc/shirabe/files/sshKey -o IdentitiesOnly=yes -o BatchMode=yes -o StrictHostKeyChecking=yes -o UserKnownHostsFile=/etc/shirabe/files/knownHosts" }}
{{- end }}
{{- if .ca }}
  {{- $_ := set $env "GIT_SSL_CAINFO" "/etc/shirabe/files/ca" }}
{{- end }}
{{- range $variable, $value := .env }}
  {{- $_ := set $env $variable $value }}
{{- end }}

{{- $volumes := dict }}
{{- if .claim }}
  {{- /* Read-only at the claim too, or the kubelet would give every file in it to the pod's group. */}}
  {{- $source := dict "persistentVolumeClaim" (dict "claimName" .claim "readOnly" true) }}
  {{- $_ := set $volumes "source" (merge (dict "path" "/source" "readOnly" true "source" $source) (pick . "subPath")) }}
{{- end }}
{{- $container := dict "command" (list "shirabe") "resources" $sync.resources }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "shirabe.metadata" (list $ $component) | nindent 2 }}
spec:
  schedule: {{ toJson $sync.schedule }}
  {{- with .timeZone }}
  timeZone: {{ toJson . }}
  {{- end }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # the schedule tries again
      activeDeadlineSeconds: {{ int $sync.deadlineSeconds }}
      template: {{- include "shirabe.pod" (dict "root" $ "component" $component "pod" .pod "spec" (dict "restartPolicy" "Never") "container" $container "args" $args "env" $env "files" (pick . "sshKey" "knownHosts" "ca") "volumes" $volumes) | nindent 8 }}
{{- end }}
