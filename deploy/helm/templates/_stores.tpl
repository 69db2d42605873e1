{{/* The stores that the chart runs, in JSON as NAME: the services that call it. */}}
{{- define "shirabe.bundled" -}}
{{- $bundled := dict -}}
{{- range $name, $service := include "shirabe.services" . | fromJson -}}
  {{- range $service.stores -}}
    {{- if not (get $.Values .).url -}}
      {{- $_ := set $bundled . (append (get $bundled . | default list) $name) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{ toJson $bundled }}
{{- end }}

{{/*
For each store, "connection" is the environment of a service that calls it, and "store" is how the chart runs
it: its port, where its volume goes, a probe for "alive" and one for "ready", and the rest as shirabe.pod takes it.
*/}}

{{- define "shirabe.connection.postgres" -}}
{{- if .Values.postgres.url }}
SHIRABE_DATABASE_URL: {{ toJson .Values.postgres.url }}
PGPASSWORD: {{ toJson .Values.postgres.password }}
{{- else }}
SHIRABE_DATABASE_URL: postgres://shirabe@{{ include "shirabe.name" (list . "postgres") }}:5432/shirabe
PGPASSWORD: { secret: {{ include "shirabe.secretName" . | quote }}, key: postgres-password }
{{- end }}
{{- end }}

{{- define "shirabe.store.postgres" -}}
port: 5432
data: /var/lib/postgresql/data
user: 999
args: [-c, max_connections={{ int .Values.postgres.bundled.maxConnections }}]
env:
  POSTGRES_USER: shirabe
  POSTGRES_PASSWORD: { secret: {{ include "shirabe.secretName" . | quote }}, key: postgres-password }
  # Below the volume's root, which root owns and which may hold lost+found.
  PGDATA: /var/lib/postgresql/data/pgdata
volumes:
  socket: { path: /var/run/postgresql, source: { emptyDir: {} } }
  shm: { path: /dev/shm, source: { emptyDir: { medium: Memory, sizeLimit: 256Mi } } }
# Over TCP, because the server that the image runs to set up a new database listens only on its socket.
alive: &probe { exec: { command: [pg_isready, --host=127.0.0.1, --username=shirabe] } }
ready: *probe
{{- end }}

{{- define "shirabe.connection.nats" -}}
{{- if .Values.nats.url }}
SHIRABE_NATS_URL: {{ toJson .Values.nats.url }}
SHIRABE_NATS_USER: {{ toJson .Values.nats.user }}
SHIRABE_NATS_PASSWORD: {{ toJson .Values.nats.password }}
SHIRABE_NATS_TOKEN: {{ toJson .Values.nats.token }}
{{- else }}
SHIRABE_NATS_URL: nats://{{ include "shirabe.name" (list . "nats") }}:4222
SHIRABE_NATS_USER: shirabe
SHIRABE_NATS_PASSWORD: { secret: {{ include "shirabe.secretName" . | quote }}, key: nats-password }
{{- end }}
{{- end }}

{{- define "shirabe.store.nats" -}}
port: 4222
container: { command: [nats-server] }
args: [--config, /etc/nats/nats.conf, --addr, 0.0.0.0, --port, '4222', --http_port, '8222']
# The password is not an argument, which the monitoring port could show.
config: 'authorization { user: shirabe, password: $QUOTED_PASSWORD }'
env:
  PASSWORD: { secret: {{ include "shirabe.secretName" . | quote }}, key: nats-password }
# NATS parses a variable as configuration, where a password that starts with a digit is a broken number.
expandedEnv:
  QUOTED_PASSWORD: "'$(PASSWORD)'"
volumes:
  config: { path: /etc/nats, source: { configMap: { name: {{ include "shirabe.name" (list . "nats") }} } } }
alive: &probe { httpGet: { path: /healthz, port: 8222 } }
ready: *probe
{{- end }}

{{- define "shirabe.connection.qdrant" -}}
{{- if .Values.qdrant.url }}
SHIRABE_QDRANT_URL: {{ toJson .Values.qdrant.url }}
SHIRABE_QDRANT_KEY: {{ toJson .Values.qdrant.key }}
{{- else }}
SHIRABE_QDRANT_URL: http://{{ include "shirabe.name" (list . "qdrant") }}:6333
SHIRABE_QDRANT_KEY: { secret: {{ include "shirabe.secretName" . | quote }}, key: qdrant-key }
{{- end }}
{{- end }}

{{- define "shirabe.store.qdrant" -}}
port: 6333
data: /qdrant/storage
env:
  QDRANT__SERVICE__API_KEY: { secret: {{ include "shirabe.secretName" . | quote }}, key: qdrant-key }
  QDRANT__TELEMETRY_DISABLED: 'true'
  # By default these two are in the read-only root.
  QDRANT__STORAGE__SNAPSHOTS_PATH: /qdrant/storage/snapshots
  QDRANT_INIT_FILE_PATH: /tmp/qdrant-initialized
alive: { httpGet: { path: /livez, port: 6333 } }
ready: { httpGet: { path: /readyz, port: 6333 } }
{{- end }}

{{- define "shirabe.connection.chroma" -}}
SHIRABE_CHROMA_URL: {{ .Values.chroma.url | default (printf "http://%s:8000" (include "shirabe.name" (list . "chroma"))) | toJson }}
SHIRABE_CHROMA_KEY: {{ toJson .Values.chroma.key }}
SHIRABE_CHROMA_TENANT: {{ toJson .Values.chroma.tenant }}
SHIRABE_CHROMA_DATABASE: {{ toJson .Values.chroma.database }}
{{- end }}

{{- define "shirabe.store.chroma" -}}
port: 8000
data: /data
env:
  ANONYMIZED_TELEMETRY: 'False'
  HOME: /tmp
alive: { httpGet: { path: /api/v2/heartbeat, port: 8000 } }
ready: { httpGet: { path: /api/v2/healthcheck, port: 8000 } }
{{- end }}
