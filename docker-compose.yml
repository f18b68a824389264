# A lab's shared service. docs/deploying.md says how to make the .env that holds its three secrets.

x-genesieve: &genesieve
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    GENESIEVE_DATABASE_URL: postgresql+psycopg://genesieve@postgres/genesieve
    GENESIEVE_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
    GENESIEVE_TOKEN: ${GENESIEVE_TOKEN:?set it in .env}
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    GENESIEVE_ALLOWED_HOSTS: ${GENESIEVE_ALLOWED_HOSTS:-}
    GENESIEVE_STORAGE_QUOTA: ${GENESIEVE_STORAGE_QUOTA:-}
    GENESIEVE_QUEUE_QUOTA: ${GENESIEVE_QUEUE_QUOTA:-}
    GENESIEVE_LEASE_SECONDS: ${GENESIEVE_LEASE_SECONDS:-}
    GENESIEVE_MAX_ATTEMPTS: ${GENESIEVE_MAX_ATTEMPTS:-}
    GENESIEVE_MAX_FILE_BYTES: ${GENESIEVE_MAX_FILE_BYTES:-}
    GENESIEVE_MAX_VALUES: ${GENESIEVE_MAX_VALUES:-}
    GENESIEVE_MAX_GENES: ${GENESIEVE_MAX_GENES:-}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker-health: &worker-health
  test: [CMD, genesieve, worker, --check]
  interval: 60s
  start_period: 120s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: genesieve
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, genesieve]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command:
      [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: [redis:/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  migrate:
    <<: *genesieve
    command: [genesieve, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *genesieve
    command: [genesieve, serve, --host, 0.0.0.0, --port, "8000", --workers, "0", --no-link]
    ports: ["127.0.0.1:${GENESIEVE_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/api/health')"]
      interval: 15s
      start_period: 120s

  worker: # docker compose up --detach --scale worker=8
    <<: *genesieve
    command: [genesieve, worker, --workers, "1"]
    healthcheck: *worker-health
    deploy:
      replicas: 2

  gpu-worker: # starts a worker for each card that it sees
    <<: *genesieve
    profiles: [gpu]
    command: [genesieve, worker]
    healthcheck: *worker-health
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

volumes:
  data:
  postgres:
  redis:
