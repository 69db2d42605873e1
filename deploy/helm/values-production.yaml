# A starting point for production: outside stores, two or more replicas of each service, and no generated secret.
# Copy it, and replace every example.com name and every Secret's.
image:
  repository: registry.example.com/shirabe

existingSecret: shirabe-admin # holds admin-key

postgres:
  url: postgres://shirabe@postgres.example.com:5432/shirabe?sslmode=verify-full
  password: { secret: shirabe-stores, key: postgres-password }

nats:
  url: tls://nats-1.example.com:4222,tls://nats-2.example.com:4222,tls://nats-3.example.com:4222
  creds: { secret: shirabe-stores, key: nats.creds }

qdrant:
  url: https://qdrant.example.com:6333
  key: { secret: shirabe-stores, key: qdrant-key }

chroma:
  url: https://chroma.example.com
  key: { secret: shirabe-stores, key: chroma-key }

embedding:
  cacheClaim: shirabe-models

defaults:
  resources:
    requests: { cpu: '1', memory: 1Gi }
  autoscaling:
    enabled: true

# These have requests of their own, which the defaults don't replace.
services:
  gateway: { resources: { requests: { cpu: 500m, memory: 512Mi } } }
  router-agent: { resources: { requests: { memory: 512Mi } } }
  evaluator: { resources: { requests: { cpu: 500m } } }

ingress:
  enabled: true
  className: nginx
  host: shirabe.example.com
  tlsSecret: shirabe-tls

networkPolicy:
  clients:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: ingress-nginx }

# With the Prometheus operator and KEDA installed:
# serviceMonitor: { enabled: true }
# keda: { enabled: true, prometheusUrl: 'http://prometheus-operated.monitoring.svc:9090' }
