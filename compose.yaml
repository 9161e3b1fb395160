# The site, two workers and their servers on one host. docs/team.md explains it.
#
#     VIDEOS=/path/to/videos POSTGRES_PASSWORD=… docker compose up

x-recount: &recount
  build: .
  init: true
  restart: unless-stopped
  environment:
    RECOUNT_DATABASE_URL: postgres://recount:${POSTGRES_PASSWORD:?choose one, of letters and digits}@postgres/recount
    RECOUNT_ELASTICSEARCH_URL: http://elasticsearch:9200
    RECOUNT_REDIS_URL: redis://redis:6379/0
    RECOUNT_URL: ${RECOUNT_URL:-}
  volumes:
    - ${VIDEOS:?name the folder of videos}:/videos:ro
    - data:/data
    - files:/files
    - models:/models
  depends_on:
    postgres: {condition: service_healthy}
    elasticsearch: {condition: service_healthy}
    redis: {condition: service_started}

services:
  site:
    <<: *recount
    command: [serve, /videos, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *recount
    command: [worker]
    deploy: {replicas: 2}

  # The servers publish no port: only the containers above reach them.
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: recount
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, --host, 127.0.0.1], interval: 2s, retries: 60}

  elasticsearch:
    image: elasticsearch:8.17.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]
      interval: 2s
      retries: 90

  redis:
    image: redis:7
    restart: unless-stopped

volumes: {data: {}, files: {}, models: {}, postgres: {}, elasticsearch: {}}
