{{/*
An object's name, from (list $ COMPONENT). A StatefulSet's or CronJob's may have 52 characters: 27 for the
release and 24 for the component. A release name that is too long, or no name for a Service, gets a hash.
*/}}
{{- define "shirabe.name" -}}
{{- $release := (first .).Release.Name -}}
{{- $prefix := contains "shirabe" $release | ternary $release (printf "%s-shirabe" $release) -}}
{{- if not (regexMatch "^[a-z][a-z0-9-]{0,26}$" $prefix) -}}
  {{- $readable := regexReplaceAll "^[^a-z]+" (replace "." "-" $prefix) "" | trunc 18 | trimSuffix "-" -}}
  {{- $prefix = printf "%s-%s" $readable (sha256sum $release | trunc 8) -}}
{{- end -}}
{{ $prefix }}-{{ last . }}
{{- end }}

{{/* The labels that pick a component's pods, from (list $ COMPONENT). */}}
{{- define "shirabe.selector" -}}
app.kubernetes.io/name: shirabe
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* An object's metadata, from (list $ COMPONENT). It ends in the labels, so that a caller can add some. */}}
{{- define "shirabe.metadata" -}}
{{- $root := first . -}}
name: {{ include "shirabe.name" . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "shirabe.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" | trunc 63 }}
{{- end }}
