{{/*
Every service as the other templates need it, in JSON: its values over the defaults, and
  args, env, files  what it is started with
  rag               its name as a RAG service, if it is one
  owner             the owner of its jobs, if it has any
  models            whether it runs models from the hub
  stores            the stores that it calls
*/}}
{{- define "shirabe.services" -}}
{{- $values := .Values -}}
{{- $services := dict -}}
{{- range $name, $own := $values.services -}}
  {{- $service := mergeOverwrite (deepCopy $values.defaults) (deepCopy $own) -}}
  {{- $args := list "serve" $name -}}
  {{- $stores := list "postgres" "nats" -}}
  {{- $env := dict "SHIRABE_HOST" "0.0.0.0" "SHIRABE_PORT" "8700" "SHIRABE_HOME" "/tmp/shirabe" "SHIRABE_CACHE" "/var/cache/shirabe" "SHIRABE_CONFIG" "/etc/shirabe/config/config.yaml" -}}

  {{- if eq $name "gateway" -}}
    {{- $_ := set $env "SHIRABE_ADMIN_KEY" (dict "secret" (include "shirabe.secretName" $) "key" "admin-key") -}}
  {{- else if hasSuffix "-rag" $name -}}
    {{- $rag := eq $name "dev-rag" | ternary "development" (trimSuffix "-rag" $name) -}}
    {{- $_ := merge $service (dict "rag" $rag "models" true "owner" (printf "rag.%s" $rag)) -}}
    {{- if not (has $name (list "research-rag" "dev-rag")) -}}
      {{- $args = list "serve" "rag" "--name" $rag "--description" $service.description "--store" $service.store -}}
    {{- end -}}
    {{- $stores = without (append $stores $service.store) "database" -}}
    {{- $_ := mergeOverwrite $env (dict "HF_ENDPOINT" $values.embedding.mirror) (deepCopy $values.embedding.env) -}}
  {{- else if $values.chat.model -}}
    {{- $_ := merge $env (dict "SHIRABE_MODEL" $values.chat.model "OPENAI_BASE_URL" $values.chat.baseUrl "OPENAI_API_KEY" $values.chat.apiKey) -}}
  {{- end -}}
  {{- if and (eq $name "evaluator") (ne (dig "entailment" "model" "none" $values.config) "none") -}}
    {{- $_ := set $service "models" true -}}
    {{- $_ := set $env "HF_ENDPOINT" $values.embedding.mirror -}}
  {{- end -}}
  {{- if eq $name "router-agent" -}}
    {{- $_ := set $service "owner" "router" -}}
  {{- end -}}

  {{- range $stores -}}
    {{- $_ := merge $env (include (printf "shirabe.connection.%s" .) $ | fromYaml) -}}
  {{- end -}}
  {{- $files := dict -}}
  {{- $nats := $values.nats -}}
  {{- range $variable, $reference := dict "NODE_EXTRA_CA_CERTS" $values.ca "SHIRABE_NATS_CREDS" $nats.creds "SHIRABE_NATS_CA" $nats.ca "SHIRABE_NATS_CERT" $nats.cert "SHIRABE_NATS_KEY" $nats.key -}}
    {{- if $reference -}}
      {{- $_ := set $files (lower $variable) $reference -}}
      {{- $_ := set $env $variable (printf "/etc/shirabe/files/%s" (lower $variable)) -}}
    {{- end -}}
  {{- end -}}
  {{- range $variable, $value := $service.env -}}
    {{- $_ := set $env $variable $value -}}
  {{- end -}}
  {{- $_ := set $service "env" $env -}}
  {{- $_ := set $services $name (merge $service (dict "args" $args "files" $files "stores" $stores)) -}}
{{- end -}}
{{ toJson $services }}
{{- end }}

{{/* The most connections that the services open to PostgreSQL, with each one's extra pod during a rollout. */}}
{{- define "shirabe.connections" -}}
{{- $total := 0 -}}
{{- range include "shirabe.services" . | fromJson -}}
  {{- $pods := .autoscaling.enabled | ternary .autoscaling.maxReplicas .replicas | add1 -}}
  {{- $total = hasKey . "rag" | ternary 15 10 | mul $pods | add $total -}}
{{- end -}}
{{ $total }}
{{- end }}

{{/* What a pod needs to call the gateway. */}}
{{- define "shirabe.client" -}}
SHIRABE_URL: http://{{ include "shirabe.name" (list . "gateway") }}:8700
SHIRABE_KEY: { secret: {{ include "shirabe.secretName" . | quote }}, key: admin-key }
{{- end }}
