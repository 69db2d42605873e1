{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $http := list (dict "port" 8700) }}

{{- /* A bundled store takes calls from the services that use it, and makes none. */}}
{{- $toStore := dict }}
{{- range $name, $callers := include "shirabe.bundled" . | fromJson }}
  {{- $ports := list (pick (include (printf "shirabe.store.%s" $name) $ | fromYaml) "port") }}
  {{- $_ := set $toStore $name (dict "to" (list (include "shirabe.peer" (list $ (list $name)) | fromJson)) "ports" $ports) }}
  {{- include "shirabe.policy" (list $ $name (list (dict "from" (list (include "shirabe.peer" (list $ $callers) | fromJson)) "ports" $ports)) list) }}
{{- end }}

{{- /* The test and each sync call the gateway, and a sync its repository. */}}
{{- $toGateway := list (dict "to" (list (include "shirabe.peer" (list . (list "gateway")) | fromJson)) "ports" $http) }}
{{- $jobs := list "test" }}
{{- include "shirabe.policy" (list . "test" list $toGateway) }}
{{- range .Values.sync }}
  {{- $jobs = append $jobs (printf "sync-%s" .name) }}
  {{- /* USER@HOST:PATH is git's short form of an ssh URL. */}}
  {{- $url := regexReplaceAll `^([^/:]+):([^/]|/[^/]).*$` (.url | default "") "ssh://${1}" }}
  {{- $outside := include "shirabe.egressTo" (list $ (list $url (toJson .env))) | fromJsonArray }}
  {{- include "shirabe.policy" (list $ (last $jobs) list (concat $toGateway $outside (.egress | default list))) }}
{{- end }}

{{- range $name, $service := include "shirabe.services" . | fromJson }}
  {{- $ingress := list }}
  {{- if and (eq $name "gateway") $policy.clients }}
    {{- $ingress = list (dict "from" (append $policy.clients (include "shirabe.peer" (list $ $jobs) | fromJson)) "ports" $http) }}
  {{- else if eq $name "gateway" }}
    {{- $ingress = list (dict "ports" $http) }}
  {{- end }}
  {{- if and $.Values.serviceMonitor.enabled $policy.scrapers }}
    {{- $ingress = append $ingress (dict "from" $policy.scrapers "ports" $http) }}
  {{- end }}

  {{- $egress := list }}
  {{- $env := .env }}
  {{- range .stores }}
    {{- if hasKey $toStore . }}
      {{- $egress = append $egress (get $toStore .) }}
      {{- $env = omit $env (printf "SHIRABE_%s_URL" (eq . "postgres" | ternary "DATABASE" (upper .))) }}
    {{- end }}
  {{- end }}
  {{- $texts := list (toJson $env) }}
  {{- if and (eq (toString $env.LANGSMITH_TRACING) "true") (not $env.LANGSMITH_ENDPOINT) }}
    {{- $texts = append $texts "https://api.smith.langchain.com" }}
  {{- end }}
  {{- $texts = append $texts (include "shirabe.calledInConfig" (list $.Values.config $name)) }}
  {{- include "shirabe.policy" (list $ $name $ingress (concat $egress (include "shirabe.egressTo" (list $ $texts) | fromJsonArray) .egress)) }}
{{- end }}
{{- end }}
