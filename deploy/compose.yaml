# The five services and their four stores on one machine. See docs/deployment.md.
name: shirabe

x-container: &container
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  stop_grace_period: 30s
  networks: [stores]

x-service: &service
  <<: *container
  image: localhost/shirabe
  pull_policy: never
  init: true
  # A volume of its own, because uploads and parsers' scratch files would fill a tmpfs with memory.
  tmpfs: []
  volumes: [/tmp]
  networks: [stores, default]
  configs: [{ source: config, target: /etc/shirabe/config.yaml }]
  depends_on: [postgres, nats]
  healthcheck:
    test:
      [CMD, node, --eval, 'fetch("http://127.0.0.1:8700/readyz").then(({ ok }) => process.exit(ok ? 0 : 1))']
    interval: 10s
    start_period: 2m

x-environment: &environment
  SHIRABE_HOME: /tmp/shirabe
  SHIRABE_CONFIG: /etc/shirabe/config.yaml
  SHIRABE_DATABASE_URL: postgres://shirabe@postgres:5432/shirabe
  PGPASSWORD: &password ${SHIRABE_STORE_PASSWORD:?put it in deploy/.env, as docs/deployment.md shows}
  SHIRABE_NATS_URL: nats://nats:4222
  SHIRABE_NATS_USER: shirabe
  SHIRABE_NATS_PASSWORD: *password

x-chat: &chat
  <<: *environment
  SHIRABE_MODEL: ${SHIRABE_MODEL:-}
  OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}

services:
  gateway:
    <<: *service
    build: ..
    pull_policy: build
    command: [serve, gateway]
    stop_grace_period: 130s
    ports: ['127.0.0.1:8700:8700']
    environment:
      <<: *environment
      SHIRABE_ADMIN_KEY: ${SHIRABE_ADMIN_KEY:?put it in deploy/.env, as docs/deployment.md shows}

  router-agent:
    <<: *service
    command: [serve, router-agent]
    # The variables that tools in config.yaml name. No other service sees them.
    env_file: [{ path: tools.env, required: false }]
    environment: *chat

  evaluator:
    <<: *service
    command: [serve, evaluator]
    volumes: [/tmp, 'models:/var/cache/shirabe']
    environment:
      <<: *chat
      HF_ENDPOINT: ${HF_ENDPOINT:-}

  research-rag:
    <<: *service
    command: [serve, research-rag]
    volumes: [/tmp, 'models:/var/cache/shirabe']
    depends_on: [postgres, nats, qdrant]
    environment:
      <<: *environment
      HF_ENDPOINT: ${HF_ENDPOINT:-}
      SHIRABE_QDRANT_URL: http://qdrant:6333
      SHIRABE_QDRANT_KEY: *password

  dev-rag:
    <<: *service
    command: [serve, dev-rag]
    volumes: [/tmp, 'models:/var/cache/shirabe']
    depends_on: [postgres, nats, chroma]
    environment:
      <<: *environment
      HF_ENDPOINT: ${HF_ENDPOINT:-}
      SHIRABE_CHROMA_URL: http://chroma:8000

  postgres:
    <<: *container
    image: docker.io/library/postgres:17.10-bookworm
    user: postgres
    command: [-c, max_connections=400]
    shm_size: 256m
    tmpfs: [/tmp, '/var/run/postgresql:uid=999,gid=999']
    volumes: ['postgres:/var/lib/postgresql/data']
    environment:
      POSTGRES_USER: shirabe
      POSTGRES_PASSWORD: *password

  nats:
    <<: *container
    image: docker.io/library/nats:2.14.6-alpine
    user: '1000:1000'
    command: [--user, shirabe, --pass, *password]

  qdrant:
    <<: *container
    image: docker.io/qdrant/qdrant:v1.19.2-unprivileged
    volumes: ['qdrant:/qdrant/storage']
    environment:
      QDRANT__SERVICE__API_KEY: *password
      QDRANT__STORAGE__SNAPSHOTS_PATH: /qdrant/storage/snapshots
      QDRANT__TELEMETRY_DISABLED: 'true'
      QDRANT_INIT_FILE_PATH: /tmp/qdrant-initialized

  # As root, with no capabilities: the image has no /data, so a new volume there belongs to root.
  chroma:
    <<: *container
    image: docker.io/chromadb/chroma:1.5.9
    volumes: ['chroma:/data']
    environment:
      ANONYMIZED_TELEMETRY: 'False'

configs:
  config:
    file: config.yaml

networks:
  stores:
    internal: true

volumes:
  models:
  postgres:
  qdrant:
  chroma:
