# These defaults install alone, with one node each of PostgreSQL, NATS, Qdrant and Chroma.
# values-production.yaml points at outside ones. docs/deployment.md is the manual.
#
# A credential is never a value. Where one is needed, give a reference: { secret: NAME, key: KEY }.

# No image is published: build the Dockerfile and name yours here.
image:
  repository: localhost/shirabe
  tag: '' # the chart's appVersion if empty; may end in @sha256:…
  pullPolicy: IfNotPresent

# A Secret of yours, instead of the generated one. It holds admin-key, and for each bundled store that
# has one, postgres-password, nats-password and qdrant-key. Needed wherever `helm template` renders the chart.
existingSecret: ''

chat:
  model: '' # with none, answers are quoted
  baseUrl: https://api.openai.com/v1
  apiKey: {} # a reference; only router-agent and evaluator get it

# For the RAG services. With config.entailment.model, the evaluator gets the mirror and the claim too.
embedding:
  mirror: https://huggingface.co # empty closes the network policy's way to the model hub
  cacheClaim: '' # a ReadWriteMany claim for the models; with none, each new pod downloads them
  env: {} # references to the keys of embedding servers, each under its api_key_env in `config`

# The config file, as in docs/settings.md. A tool's secret is { env: NAME } here, and a reference under that name
# in services.router-agent.env.
config: {}

# A private CA's certificates for Shirabe to trust: a reference, or { configMap: NAME, key: KEY }.
ca: {}

# For every pod of the chart. A service, store or sync may have a `pod` of its own, laid over this one.
pod:
  labels: {}
  annotations: {}
  imagePullSecrets: []
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''
  serviceAccountName: ''
  securityContext: {} # laid over the chart's, which meets Pod Security "restricted"

# What each entry of `services` starts from.
defaults:
  replicas: 1 # ignored under autoscaling
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 6Gi } # a RAG service may run two parsers of up to 2 GB
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 4
    cpuPercent: 80 # of the request
    jobsPerReplica: 2 # queued or running; only with keda.enabled
  maxUnavailable: 1 # the disruption budget
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone] # preferred, never required
  probes:
    # A service listens only once PostgreSQL and NATS are up and the database is migrated.
    startup: { periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 300 }
    readiness: { periodSeconds: 5, timeoutSeconds: 4, failureThreshold: 2 }
    liveness: { periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }
  preStopSeconds: 5 # before SIGTERM, for load balancers to let go of the pod
  drainSeconds: 30 # after it; router-agent takes up to 20
  env: {} # NAME: text or a reference, such as OTEL_* and LANGSMITH_*
  egress: [] # NetworkPolicy rules for addresses that the chart can't see

# One more entry, NAME-rag, is one more RAG service:
#   legal-rag:
#     description: Contracts, licences and compliance policies
#     store: qdrant # or chroma, or database
services:
  gateway:
    drainSeconds: 130 # it sees its questions through, for up to config.answer.deadline_seconds
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 2Gi }
  router-agent:
    resources:
      requests: { memory: 384Mi }
      limits: { memory: 1Gi }
  evaluator:
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 1Gi }
  research-rag:
    store: qdrant # or database
  dev-rag:
    store: chroma # or database

# A store with a `url` is yours, and takes the credentials below it. With none, the chart runs it from `bundled`.
postgres:
  url: '' # postgres://USER@HOST:5432/DATABASE?sslmode=verify-full
  password: {}
  bundled:
    image: docker.io/library/postgres:17.10-bookworm
    maxConnections: 400
    storage: { size: 20Gi, className: '' }
    resources:
      requests: { cpu: 250m, memory: 512Mi }
      limits: { memory: 2Gi }

nats:
  url: '' # nats:// or tls://, with commas between servers
  user: ''
  password: {}
  token: {}
  creds: {} # a .creds file
  ca: {}
  cert: {} # with `key`, a client certificate
  key: {}
  bundled: # needs no volume, as Shirabe stores nothing in NATS
    image: docker.io/library/nats:2.14.6-alpine
    resources:
      requests: { cpu: 50m, memory: 64Mi }
      limits: { memory: 512Mi }

qdrant:
  url: ''
  key: {}
  bundled:
    image: docker.io/qdrant/qdrant:v1.19.2-unprivileged
    storage: { size: 10Gi, className: '' }
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 2Gi }

chroma:
  url: ''
  key: {}
  tenant: ''
  database: ''
  bundled:
    image: docker.io/chromadb/chroma:1.5.9
    storage: { size: 10Gi, className: '' }
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 2Gi }

# One CronJob of `shirabe sync` for each entry:
#   - name: handbook
#     collection: development
#     url: https://git.example.com/team/handbook.git
#     token: { secret: handbook-git, key: token }
sync: []

# What each entry of `sync` starts from.
syncDefaults:
  schedule: '*/15 * * * *'
  deadlineSeconds: 21600
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 2Gi }

ingress:
  enabled: false
  className: ''
  host: ''
  tlsSecret: ''
  # Listed one by one, so that /metrics and the probes stay inside the cluster.
  paths:
    - { path: /, pathType: Exact }
    - { path: /assets, pathType: Prefix }
    - { path: /sign-in, pathType: Prefix }
    - { path: /v1, pathType: Prefix }
    - { path: /mcp, pathType: Prefix }
    - { path: /shared, pathType: Prefix }
    - { path: /docs, pathType: Prefix }
    - { path: /openapi.json, pathType: ImplementationSpecific }
  # Streams and uploads, in ingress-nginx's words. Add another controller's here.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-send-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-body-size: 140m

# Each list holds NetworkPolicy peers.
networkPolicy:
  enabled: true
  clients: [] # who may call the gateway; anyone if empty
  scrapers: # who may read /metrics, with serviceMonitor.enabled
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  dns: [] # where port 53 is; anywhere if empty
  outside: # where a host name in the values may lead, as a policy can't hold the name itself
    - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
    - ipBlock: { cidr: '2000::/3' }

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# The Grafana dashboard, as a ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels: { grafana_dashboard: '1' }

# Under autoscaling, scales router-agent and the RAG services on their jobs as well as on CPU.
keda:
  enabled: false
  prometheusUrl: ''
  authentication: '' # a TriggerAuthentication with a bearer token for Prometheus
