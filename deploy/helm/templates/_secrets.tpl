{{- define "shirabe.secretName" -}}
{{ .Values.existingSecret | default (include "shirabe.name" (list . "keys")) }}
{{- end }}

{{/*
The generated Secret's data: what the cluster holds, and new values for what it lacks. Kept in the root
context, so that the Secret and the pods' checksums agree and the first upgrade restarts nothing.
*/}}
{{- define "shirabe.generated" -}}
{{- if not (hasKey . "generated") -}}
  {{- $data := (lookup "v1" "Secret" .Release.Namespace (include "shirabe.secretName" .)).data | default dict -}}
  {{- $claim := printf "data-%s-0" (include "shirabe.name" (list . "postgres")) -}}
  {{- if and (not .Values.postgres.url) (not (hasKey $data "postgres-password")) (lookup "v1" "PersistentVolumeClaim" .Release.Namespace $claim) -}}
    {{- fail (printf "The volume claim %s holds a database, but its password in the Secret %s is gone, and a new one would not open it. Restore the Secret, name another in existingSecret, or delete the claim to start empty." $claim (include "shirabe.secretName" .)) -}}
  {{- end -}}
  {{- $generated := dict -}}
  {{- range list "admin-key" "postgres-password" "nats-password" "qdrant-key" -}}
    {{- $_ := set $generated . (get $data . | default (randAlphaNum 40 | b64enc)) -}}
  {{- end -}}
  {{- $_ := set . "generated" $generated -}}
{{- end -}}
{{ toYaml .generated }}
{{- end }}

{{/*
A digest of what the references in (list $ VALUES) point at, so that an upgrade restarts the pods whose
secrets changed. A Secret's uid salts it, since more people may read a pod than a Secret.
*/}}
{{- define "shirabe.referenced" -}}
{{- $root := first . -}}
{{- $found := list -}}
{{- range $reference := last . -}}
  {{- if not (kindIs "map" $reference) -}}
  {{- else if and (not $root.Values.existingSecret) (eq ($reference.secret | default "") (include "shirabe.secretName" $root)) -}}
    {{- $found = append $found (get (include "shirabe.generated" $root | fromYaml) $reference.key) -}}
  {{- else if $reference -}}
    {{- $kind := hasKey $reference "secret" | ternary "Secret" "ConfigMap" -}}
    {{- $object := lookup "v1" $kind $root.Release.Namespace ($reference.secret | default $reference.configMap) -}}
    {{- $found = append $found (list (dig "metadata" "uid" "" $object) (dig "data" $reference.key "" $object)) -}}
  {{- end -}}
{{- end -}}
{{ toJson $found | sha256sum }}
{{- end }}
