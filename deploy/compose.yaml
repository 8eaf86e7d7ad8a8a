# UNTESTED: this file has never been started. The tests run these servers without containers.
#
# PostgreSQL and Valkey on loopback, and at most one other index server, chosen by profile:
#   export PGPASSWORD=… JEONGBON_CACHE_PASSWORD=…
#   docker compose -f deploy/compose.yaml [--profile opensearch] up --detach --wait
# and in jeongbon.yaml:
#   catalog: postgres://jeongbon@127.0.0.1/jeongbon
#   index: { type: postgres }        # or { type: opensearch, url: "http://127.0.0.1:9200" }
#   cache: redis://127.0.0.1
#
# The servers behind profiles have no login here. Add one before you open their ports to a network.
name: jeongbon

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: jeongbon
      POSTGRES_PASSWORD: ${PGPASSWORD:?Set PGPASSWORD}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, jeongbon]
      interval: 5s
      retries: 20

  # Answers stay in memory only, and expire. When it is full, new ones are not cached.
  valkey:
    image: valkey/valkey:9.1
    restart: unless-stopped
    user: valkey
    environment:
      REDISCLI_AUTH: ${JEONGBON_CACHE_PASSWORD:?Set JEONGBON_CACHE_PASSWORD}
    command:
      - sh
      - -c
      - >-
        exec valkey-server --save '' --maxmemory 256mb --maxmemory-policy noeviction
        --requirepass "$$REDISCLI_AUTH"
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s
      retries: 20

  opensearch:
    profiles: [opensearch]
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["opensearch:/usr/share/opensearch/data"]
    healthcheck: &cluster-health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health"]
      interval: 5s
      retries: 40

  elasticsearch:
    profiles: [elasticsearch]
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.4
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck: *cluster-health

  qdrant:
    profiles: [qdrant]
    image: qdrant/qdrant:v1.18.0
    restart: unless-stopped
    ports: ["127.0.0.1:6333:6333"]
    volumes: ["qdrant:/qdrant/storage"]

  chroma:
    profiles: [chroma]
    image: chromadb/chroma:1.5.9
    restart: unless-stopped
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["chroma:/data"]

volumes:
  postgres:
  opensearch:
  elasticsearch:
  qdrant:
  chroma:
