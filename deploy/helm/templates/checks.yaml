{{- /* Mistakes that span several values, or that need more words than the schema can give. Renders nothing. */}}

{{- range $store := list "postgres" "nats" "qdrant" "chroma" }}
  {{- $values := get $.Values $store }}
  {{- if regexMatch `://[^/@]*:[^/@]*@|[?&]password=|(nats|tls)://[^/@,]*@` $values.url }}
    {{- fail (printf "%s.url holds a credential, which anyone who can list pods could read. Put it in a Secret, and refer to it under %s." $store $store) }}
  {{- end }}
  {{- range $key, $value := omit $values "url" "bundled" }}
    {{- if and $value (not $values.url) }}
      {{- fail (printf "%s.%s is for a store of your own, so set %s.url too. A bundled store's credentials are generated, or come from existingSecret." $store $key $store) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if ne (empty .Values.nats.cert) (empty .Values.nats.key) }}
  {{- fail "A client certificate needs both nats.cert and nats.key." }}
{{- end }}

{{- range $setting, $instead := dict "chat.model" "chat.model" "chat.base_url" "chat.baseUrl" "chat.api_key" "chat.apiKey" "embedding.mirror" "embedding.mirror" }}
  {{- $path := splitList "." $setting }}
  {{- if dig (first $path) (last $path) "" $.Values.config }}
    {{- fail (printf "Set the value %s instead of config.%s, so that it reaches the right pods and their network policies." $instead $setting) }}
  {{- end }}
{{- end }}
{{- if contains `"api_key":` (omit .Values.config "tuning" "tools" "agents" | toJson) }}
  {{- fail "config holds an api_key, which would go into a ConfigMap. Use api_key_env, and refer to a Secret under that name in embedding.env." }}
{{- end }}

{{- $tools := .Values.config.tools | default dict }}
{{- $given := dict "web_search" (pick ($tools.web_search | default dict) "api_key") }}
{{- range $kind := list "webhooks" "mcp" }}
  {{- range $name, $tool := get $tools $kind | default dict }}
    {{- $_ := set $given (printf "%s.%s" $kind $name) (merge dict (.headers | default dict) (.env | default dict)) }}
  {{- end }}
{{- end }}
{{- range $tool, $fields := $given }}
  {{- range $field, $value := $fields }}
    {{- if and (kindIs "string" $value) (regexMatch `(?i)(authorization|key|token|secret|password)$` $field) }}
      {{- fail (printf "config.tools.%s holds its %s, which would go into a ConfigMap. Write { env: NAME } there, and refer to a Secret under that name in services.router-agent.env." $tool $field) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- range $name, $service := include "shirabe.services" . | fromJson }}
  {{- if eq $name "development-rag" }}
    {{- fail "services.development-rag would be a second RAG service named development, which dev-rag is. Choose another name." }}
  {{- end }}
  {{- if and .autoscaling.enabled (gt .autoscaling.minReplicas .autoscaling.maxReplicas) }}
    {{- fail (printf "The autoscaling of %s has minReplicas above maxReplicas." $name) }}
  {{- end }}
{{- end }}

{{- $connections := include "shirabe.connections" . | int }}
{{- if and (not .Values.postgres.url) (gt $connections (int .Values.postgres.bundled.maxConnections)) }}
  {{- fail (printf "These replicas may open %d connections to PostgreSQL. Raise postgres.bundled.maxConnections to that, or run fewer." $connections) }}
{{- end }}

{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
  {{- fail "ingress.enabled needs ingress.host." }}
{{- end }}
{{- if and .Values.keda.enabled (not .Values.keda.prometheusUrl) }}
  {{- fail "keda.enabled needs keda.prometheusUrl, the Prometheus that scrapes Shirabe." }}
{{- end }}

{{- $names := list }}
{{- range .Values.sync }}
  {{- if has .name $names }}
    {{- fail (printf "Two entries of sync are named %s. Rename one." .name) }}
  {{- end }}
  {{- $names = append $names .name }}
  {{- if eq (empty .url) (empty .claim) }}
    {{- fail (printf "The sync %s needs one source: a git url, or a claim." .name) }}
  {{- end }}
  {{- if regexMatch `^https?://[^/]*@` (.url | default "") }}
    {{- fail (printf "The url of the sync %s holds a credential. Use username, and token with a Secret." .name) }}
  {{- end }}
{{- end }}
