{{- $args := list "--input-type=module" "--eval" (.Files.Get "files/test.js") }}
{{- range include "shirabe.services" . | fromJson }}
  {{- with .rag }}
    {{- $args = append $args . }}
  {{- end }}
{{- end }}
{{- $resources := dict "requests" (dict "cpu" "50m" "memory" "64Mi") "limits" (dict "memory" "256Mi") }}
apiVersion: v1
kind: Pod
{{ include "shirabe.pod" (dict "root" . "component" "test" "hook" "test" "spec" (dict "restartPolicy" "Never") "container" (dict "command" (list "node") "resources" $resources) "args" $args "env" (include "shirabe.client" . | fromYaml)) }}
