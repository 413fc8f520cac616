# docker compose up --build --wait
# docker compose exec api blackjack keys create --operator my-studio
name: blackjack

services:
  api:
    build: .
    environment:
      REDIS_URL: redis://redis:6379/0
      BLACKJACK_DATABASE_URL: postgresql://blackjack:${POSTGRES_PASSWORD:-blackjack}@postgres/blackjack
      # Every other setting comes from your shell, or from a .env file beside this one. Empty means the default.
      BLACKJACK_ALLOW_UNSAFE_REDIS: ${BLACKJACK_ALLOW_UNSAFE_REDIS:-}
      BLACKJACK_CLIENT_TIMEOUT_MS: ${BLACKJACK_CLIENT_TIMEOUT_MS:-}
      BLACKJACK_CORS_ORIGINS: ${BLACKJACK_CORS_ORIGINS:-}
      BLACKJACK_DATABASE_SCHEMA: ${BLACKJACK_DATABASE_SCHEMA:-}
      BLACKJACK_DATABASE_TIMEOUT_MS: ${BLACKJACK_DATABASE_TIMEOUT_MS:-}
      BLACKJACK_DEMO: ${BLACKJACK_DEMO:-}
      BLACKJACK_DEMO_GUESTS: ${BLACKJACK_DEMO_GUESTS:-}
      BLACKJACK_DEMO_GUESTS_PER_ADDRESS: ${BLACKJACK_DEMO_GUESTS_PER_ADDRESS:-}
      BLACKJACK_DRAIN_SECONDS: ${BLACKJACK_DRAIN_SECONDS:-5}
      BLACKJACK_HEARTBEAT_MS: ${BLACKJACK_HEARTBEAT_MS:-}
      BLACKJACK_HOT_SECONDS: ${BLACKJACK_HOT_SECONDS:-}
      BLACKJACK_IDLE_TIMEOUT_SECONDS: ${BLACKJACK_IDLE_TIMEOUT_SECONDS:-}
      BLACKJACK_LOG_REQUESTS: ${BLACKJACK_LOG_REQUESTS:-}
      BLACKJACK_MEMORY_WATERMARK_PERCENT: ${BLACKJACK_MEMORY_WATERMARK_PERCENT:-}
      BLACKJACK_METRICS_TOKEN: ${BLACKJACK_METRICS_TOKEN:-}
      BLACKJACK_OUTBOUND_ALLOW: ${BLACKJACK_OUTBOUND_ALLOW:-}
      BLACKJACK_PRINT_KEY: ${BLACKJACK_PRINT_KEY:-}
      BLACKJACK_CONSOLE: ${BLACKJACK_CONSOLE:-}
      BLACKJACK_PROXIES: ${BLACKJACK_PROXIES:-}
      BLACKJACK_RATE_LIMIT_PER_MINUTE: ${BLACKJACK_RATE_LIMIT_PER_MINUTE:-}
      BLACKJACK_REDIS_TIMEOUT_MS: ${BLACKJACK_REDIS_TIMEOUT_MS:-}
      BLACKJACK_REQUESTS_IN_FLIGHT: ${BLACKJACK_REQUESTS_IN_FLIGHT:-}
      BLACKJACK_SEAT_CHANGES_PER_HOUR: ${BLACKJACK_SEAT_CHANGES_PER_HOUR:-}
      BLACKJACK_STREAMS_PER_PLAYER: ${BLACKJACK_STREAMS_PER_PLAYER:-}
      BLACKJACK_TABLES_PER_HOUR: ${BLACKJACK_TABLES_PER_HOUR:-}
      BLACKJACK_TEST_RETENTION_SECONDS: ${BLACKJACK_TEST_RETENTION_SECONDS:-}
      BLACKJACK_UNDEALT_ROUNDS_PER_HOUR: ${BLACKJACK_UNDEALT_ROUNDS_PER_HOUR:-}
      BLACKJACK_RECEIPT_BYTES_PER_DAY: ${BLACKJACK_RECEIPT_BYTES_PER_DAY:-}
      BLACKJACK_WAIT_REPLICAS: ${BLACKJACK_WAIT_REPLICAS:-}
      BLACKJACK_WAIT_TIMEOUT_MS: ${BLACKJACK_WAIT_TIMEOUT_MS:-}
      BLACKJACK_WALLET_TIMEOUT_MS: ${BLACKJACK_WALLET_TIMEOUT_MS:-}
      BLACKJACK_WORKERS: ${BLACKJACK_WORKERS:-}
      SCRIPT_NAME: ${SCRIPT_NAME:-}
    ports:
      - ${BLACKJACK_BIND:-127.0.0.1:8000}:8000
    depends_on:
      redis:
        condition: service_healthy
      postgres:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz', timeout=4)
      interval: 5s
      timeout: 5s
      start_period: 15s
    ulimits:
      nofile: 65536
    # Longer than BLACKJACK_DRAIN_SECONDS and the 30 s that requests under way are then given.
    stop_grace_period: 40s
    restart: unless-stopped

  # No ports: only the API reaches it.
  redis:
    image: redis:8-alpine
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      # Without a limit the service goes by the whole machine's memory, of which a container may have less.
      - --maxmemory
      - ${REDIS_MAXMEMORY:-2gb}
      - --maxmemory-policy
      - noeviction
      - --save
      - ""
    volumes:
      - redis-data:/data
    healthcheck:
      # The reply is checked because one that is still loading its data answers with an error.
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      timeout: 2s
      start_period: 2m
    restart: unless-stopped

  # No ports either. It holds the only copy of history that has left Redis, so back up its volume too.
  postgres:
    # Another major version cannot open this one's data.
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: blackjack
      # The first start's is the one that counts. It goes into a URL as it is, so keep to letters and digits.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-blackjack}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=blackjack]
      interval: 2s
      timeout: 2s
      start_period: 2m
    restart: unless-stopped

volumes:
  redis-data:
  postgres-data:
