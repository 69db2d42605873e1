{{/* The pods of some of the release's components as a NetworkPolicy peer, from (list $ COMPONENTS). */}}
{{- define "shirabe.peer" -}}
{{- $labels := omit (include "shirabe.selector" (list (first .) "") | fromYaml) "app.kubernetes.io/component" -}}
{{- $components := dict "key" "app.kubernetes.io/component" "operator" "In" "values" (last .) -}}
{{ dict "podSelector" (dict "matchLabels" $labels "matchExpressions" (list $components)) | toJson }}
{{- end }}

{{/*
Egress rules, as a JSON list, for every URL in the texts of (list $ TEXTS):
  an IP address           that address, on the URL's port
  a Service's name        its namespace, on any port, as a policy sees the pod's port and not the Service's
  any other host name     networkPolicy.outside, on the URL's port
*/}}
{{- define "shirabe.egressTo" -}}
{{- $root := first . -}}
{{- $ports := dict "http" 80 "https" 443 "postgres" 5432 "postgresql" 5432 "nats" 4222 "tls" 4222 "ssh" 22 "git" 9418 -}}
{{- $pattern := printf `\b(%s)://(?:[^/@\s",]*@)?(\[[0-9a-f:.]+\]|[a-z0-9_.-]+)(?::([0-9]+))?` (keys $ports | sortAlpha | join "|") -}}
{{- $rules := list -}}
{{- range regexFindAll $pattern (last . | join " " | lower) -1 -}}
  {{- $host := regexReplaceAll $pattern . "${2}" -}}
  {{- $port := regexReplaceAll $pattern . "${3}" | default (get $ports (regexReplaceAll $pattern . "${1}")) -}}
  {{- $rule := dict "to" $root.Values.networkPolicy.outside "ports" (list (dict "port" (int $port))) -}}
  {{- if regexMatch `^[0-9.]+$` $host -}}
    {{- $_ := set $rule "to" (list (dict "ipBlock" (dict "cidr" (printf "%s/32" $host)))) -}}
  {{- else if hasPrefix "[" $host -}}
    {{- $_ := set $rule "to" (list (dict "ipBlock" (dict "cidr" (printf "%s/128" (trimAll "[]" $host))))) -}}
  {{- else if regexMatch `^[^.]+$|\.svc(\.|$)` $host -}}
    {{- $namespace := contains "." $host | ternary (regexReplaceAll `^.*\.([^.]+)\.svc(\..*)?$` $host "${1}") $root.Release.Namespace -}}
    {{- $rule = dict "to" (list (dict "namespaceSelector" (dict "matchLabels" (dict "kubernetes.io/metadata.name" $namespace)))) -}}
  {{- end -}}
  {{- /* A rule with no peers would allow every address. */ -}}
  {{- if and $rule.to (ne $host "localhost") -}}
    {{- $rules = append $rules $rule -}}
  {{- end -}}
{{- end -}}
{{ uniq $rules | toJson }}
{{- end }}

{{/*
The addresses in the config file that a service calls, as text, from (list CONFIG SERVICE). They are picked by name,
because a prompt, a description or an OIDC audience may hold an address that nothing calls.
*/}}
{{- define "shirabe.calledInConfig" -}}
{{- $config := first . -}}
{{- if eq (last .) "gateway" -}}
  {{ pick ($config.oidc | default dict) "issuer" "jwks_uri" | toJson }}
{{- else if eq (last .) "evaluator" -}}
  {{ toJson $config.entailment }}
{{- else if eq (last .) "router-agent" -}}
  {{- $tools := $config.tools | default dict -}}
  {{- range $kind := list "webhooks" "mcp" -}}
    {{- range get $tools $kind | default dict }} {{ toJson .url }}{{ end -}}
  {{- end -}}
  {{- with $tools.web_search }} {{ .url | default "https://api.tavily.com" | toJson }}{{ end -}}
{{- else -}}
  {{ pick $config "embedding" "embedding_models" "reranking" | toJson }}
{{- end -}}
{{- end }}

{{/* A component's policy, from (list $ COMPONENT INGRESS EGRESS). A pod that calls anything may also ask DNS. */}}
{{- define "shirabe.policy" -}}
{{- $id := slice . 0 2 -}}
{{- $egress := index . 3 -}}
{{- if $egress -}}
  {{- $dns := dict "ports" (list (dict "port" 53 "protocol" "UDP") (dict "port" 53 "protocol" "TCP")) -}}
  {{- with (first .).Values.networkPolicy.dns -}}
    {{- $_ := set $dns "to" . -}}
  {{- end -}}
  {{- $egress = prepend $egress $dns -}}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "shirabe.metadata" $id | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "shirabe.selector" $id | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with index . 2 }}
  ingress: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with $egress }}
  egress: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
