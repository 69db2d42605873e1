{{/*
The metadata and spec of every pod in the chart. It takes:
  root, component
  pod          the user's settings for this pod, laid over .Values.pod
  user         the uid and gid, if not the Shirabe image's
  spec         further fields of the pod's spec
  container    further fields of its one container; the image is Shirabe's unless given
  args         taken as text
  env          NAME: text or a reference; an empty one is left out
  expandedEnv  NAME: text in which the kubelet fills in $(NAME) from env
  files        FILE: a reference, mounted in /etc/shirabe/files
  volumes      NAME: { path, source, subPath, readOnly }; with no source, the StatefulSet's claim
  config       a file's text from a ConfigMap, for the checksum
  hook         the Helm hook of a pod that stands alone
*/}}
{{- define "shirabe.pod" -}}
{{- $root := .root -}}
{{- $pod := mergeOverwrite (deepCopy $root.Values.pod) (.pod | default dict) -}}
{{- $user := .user | default 1000 -}}
{{- $image := $root.Values.image -}}
{{- $volumes := merge (dict "tmp" (dict "path" "/tmp" "source" (dict "emptyDir" dict))) (.volumes | default dict) -}}
{{- $sources := list -}}
{{- range $file, $reference := .files -}}
  {{- if $reference -}}
    {{- $items := list (dict "key" $reference.key "path" $file) -}}
    {{- $kind := hasKey $reference "secret" | ternary "secret" "configMap" -}}
    {{- $sources = append $sources (dict $kind (dict "name" (get $reference $kind) "items" $items)) -}}
  {{- end -}}
{{- end -}}
{{- if $sources -}}
  {{- $_ := set $volumes "files" (dict "path" "/etc/shirabe/files" "readOnly" true "source" (dict "projected" (dict "sources" $sources))) -}}
{{- end -}}
{{- $annotations := deepCopy ($pod.annotations | default dict) -}}
{{- /* A pod that runs once always starts with the current secrets. */ -}}
{{- if not .spec.restartPolicy -}}
  {{- $_ := set $annotations "checksum/secrets" (list (include "shirabe.referenced" (list $root .env)) (include "shirabe.referenced" (list $root .files)) | join "" | sha256sum) -}}
{{- end -}}
{{- with .config -}}
  {{- $_ := set $annotations "checksum/config" (sha256sum .) -}}
{{- end -}}
metadata:
  {{- if .hook }}
  {{- $_ := set $annotations "helm.sh/hook" .hook }}
  name: {{ include "shirabe.name" (list $root .component) }}
  namespace: {{ $root.Release.Namespace | quote }}
  {{- end }}
  labels: {{- merge (include "shirabe.selector" (list $root .component) | fromYaml) ($pod.labels | default dict) | toYaml | nindent 4 }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  automountServiceAccountToken: false
  {{- /* A Service named shirabe would otherwise set SHIRABE_PORT=tcp://…, and one named chroma CHROMA_PORT. */}}
  enableServiceLinks: false
  {{- $security := dict "runAsNonRoot" true "runAsUser" $user "runAsGroup" $user "fsGroup" $user "fsGroupChangePolicy" "OnRootMismatch" "seccompProfile" (dict "type" "RuntimeDefault") }}
  securityContext: {{- mergeOverwrite $security ($pod.securityContext | default dict) | toYaml | nindent 4 }}
  {{- range $field, $value := merge (omit $pod "labels" "annotations" "securityContext") .spec }}
  {{- if $value }}
  {{- dict $field $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  containers:
    - name: {{ .component }}
      {{- $own := dict "image" (printf "%s:%s" $image.repository ($image.tag | default $root.Chart.AppVersion)) "imagePullPolicy" $image.pullPolicy }}
      {{- hasKey .container "image" | ternary dict $own | merge (deepCopy .container) | toYaml | nindent 6 }}
      {{- with .args }}
      args:
        {{- range . }}
        - {{ include "shirabe.text" . }}
        {{- end }}
      {{- end }}
      env:
        {{- range $name, $value := .env }}
        {{- if and $value (kindIs "map" $value) }}
        - name: {{ toJson $name }}
          valueFrom:
            secretKeyRef: { name: {{ toJson $value.secret }}, key: {{ toJson $value.key }} }
        {{- else if not (has (toJson $value) (list "{}" "\"\"" "null")) }}
        - name: {{ toJson $name }}
          value: {{ include "shirabe.text" $value }}
        {{- end }}
        {{- end }}
        {{- range $name, $value := .expandedEnv }}
        - name: {{ $name }}
          value: {{ toJson $value }}
        {{- end }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      volumeMounts:
        {{- range $name, $volume := $volumes }}
        - {{ merge (dict "name" $name "mountPath" $volume.path) (pick $volume "subPath" "readOnly") | toJson }}
        {{- end }}
  volumes:
    {{- range $name, $volume := $volumes }}
    {{- with $volume.source }}
    - {{ merge (dict "name" $name) . | toJson }}
    {{- end }}
    {{- end }}
{{- end }}

{{/* A value as a YAML string that the kubelet won't expand: it reads $(NAME) in args and env, and $$ as $. */}}
{{- define "shirabe.text" -}}
{{ kindIs "string" . | ternary . (toJson .) | replace "$" "$$" | toJson }}
{{- end }}
