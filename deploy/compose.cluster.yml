# Every part of a cluster, on one machine. Set PASSWORD to something that can stand in a URL.
# For a key: docker compose --file compose.cluster.yml exec api1 hoplet key create --name first

x-settings: &settings
  HOPLET_PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8080}
  HOPLET_DATABASE_URL: postgres://hoplet:${PASSWORD:?}@postgres/hoplet
  HOPLET_REDIS_URL: redis://redis
  HOPLET_KAFKA_BROKERS: kafka:9092
  HOPLET_CLICKHOUSE_URL: http://hoplet:${PASSWORD:?}@clickhouse:8123/hoplet
  HOPLET_TRUSTED_PROXIES: 172.28.1.1
  HOPLET_METRICS_LISTEN: 0.0.0.0:9100

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  # A redirect node also stops, and is started again, until an API node has made the tables.
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }

services:
  api1:
    <<: *node
    environment: { <<: *settings, HOPLET_ROLE: "api,worker" }
    volumes: ["api1:/data"]
  api2:
    <<: *node
    environment: { <<: *settings, HOPLET_ROLE: "api,worker" }
    volumes: ["api2:/data"]
  redirect1:
    <<: *node
    environment: { <<: *settings, HOPLET_ROLE: redirect }
    volumes: ["redirect1:/data"]
  redirect2:
    <<: *node
    environment: { <<: *settings, HOPLET_ROLE: redirect }
    volumes: ["redirect2:/data"]

  haproxy:
    image: haproxy:2.6
    environment:
      PUBLIC_HOST: ${PUBLIC_HOST:-localhost}
    ports: ["127.0.0.1:8080:80"]
    networks:
      default: { ipv4_address: 172.28.1.1 }
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: hoplet
      POSTGRES_PASSWORD: ${PASSWORD:?}
    healthcheck: { test: pg_isready --host 127.0.0.1 --username hoplet, interval: 2s, retries: 30 }
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  redis:
    image: valkey/valkey:9
    command: ["--save", "", "--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru"]
    restart: unless-stopped

  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  clickhouse:
    image: clickhouse/clickhouse-server:26.3
    environment:
      CLICKHOUSE_DB: hoplet
      CLICKHOUSE_USER: hoplet
      CLICKHOUSE_PASSWORD: ${PASSWORD:?}
    volumes: ["clickhouse:/var/lib/clickhouse"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource
      GF_SECURITY_ADMIN_PASSWORD: ${PASSWORD:?}
      PASSWORD: ${PASSWORD:?}
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["./grafana:/etc/grafana/provisioning:ro"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.0.0/16, ip_range: 172.28.0.0/24 }]

volumes: { api1: {}, api2: {}, redirect1: {}, redirect2: {}, postgres: {}, kafka: {}, clickhouse: {}, prometheus: {} }
