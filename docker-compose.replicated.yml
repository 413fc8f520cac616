# A primary, a replica and three sentinels. docs/operating/guarantees.md says what they keep through a failure.
# On one machine it is a rehearsal: in production give each a machine of its own.
#
# export REDIS_PASSWORD=$(openssl rand -hex 24) SENTINEL_PASSWORD=$(openssl rand -hex 24)
# docker compose -f docker-compose.replicated.yml up --build --wait
# docker compose -f docker-compose.replicated.yml exec api blackjack keys create --operator my-studio
name: blackjack-replicated

x-passwords: &passwords
  # They go into a URL and into Redis's own files as they are, so keep to letters and digits.
  REDIS_PASSWORD: ${REDIS_PASSWORD:?Set it, as to the output of openssl rand -hex 24}
  SENTINEL_PASSWORD: ${SENTINEL_PASSWORD:?Set it, as to the output of openssl rand -hex 24}

# Each server writes its settings file once. After that the sentinels rewrite it at every failover, which is
# how a restarted server knows its role. So the passwords of the first start are the ones that count.
x-redis: &redis
  image: redis:8-alpine
  user: redis
  command:
    - sh
    - -ec
    - |
      umask 077
      [ -f redis.conf ] || cat > redis.conf <<END
      requirepass $$REDIS_PASSWORD
      masterauth $$REDIS_PASSWORD
      appendonly yes
      appendfsync everysec
      save ""
      maxmemory-policy noeviction
      $${FIRST_PRIMARY:+replicaof $$FIRST_PRIMARY 6379}
      END
      # A primary that came straight back would stay primary, and its replica would copy whatever it had lost.
      other_says() { echo "$$other" | grep -q "^$$1"; }
      may_start() {
        other=$$(REDISCLI_AUTH=$$REDIS_PASSWORD timeout 2 redis-cli -u "redis://$$OTHER_SERVER" info 2>&1)
        if other_says role:slave; then
          # It has nothing to lose; or it has restarted too, and this server still has its data.
          { other_says loading:0 && ! other_says db0:; } ||
            { other_says master_link_down_since_seconds:-1 && [ -d appendonlydir ]; }
        elif grep -q ^replicaof redis.conf; then
          true
        elif other_says role:master; then
          # For a second or two the sentinels still name this server, and workers would come to it.
          sleep 5
        else
          # A silent one is given far longer than a failover takes.
          [ $$((silences += 1)) -gt 60 ]
        fi
      }
      silences=0
      until may_start; do
        echo "Waiting for $$OTHER_SERVER to take over, since it may have writes that this server has lost."
        sleep 1
      done
      # Without a limit the service goes by the whole machine's memory, of which a container may have less.
      exec redis-server ./redis.conf --maxmemory "$$REDIS_MAXMEMORY"
  healthcheck:
    test: [CMD-SHELL, REDISCLI_AUTH=$$REDIS_PASSWORD redis-cli ping | grep -q PONG]
    interval: 2s
    timeout: 2s
    start_period: 2m
  restart: unless-stopped

x-sentinel: &sentinel
  image: redis:8-alpine
  user: redis
  environment:
    <<: *passwords
    FIRST_PRIMARY: ${REDIS_NETWORK:-172.29.21}.11
  command:
    - sh
    - -ec
    - |
      umask 077
      [ -f sentinel.conf ] || cat > sentinel.conf <<END
      requirepass $$SENTINEL_PASSWORD
      sentinel monitor blackjack $$FIRST_PRIMARY 6379 2
      sentinel auth-pass blackjack $$REDIS_PASSWORD
      sentinel down-after-milliseconds blackjack 5000
      sentinel failover-timeout blackjack 30000
      END
      exec redis-server ./sentinel.conf --sentinel
  healthcheck:
    test: [CMD-SHELL, REDISCLI_AUTH=$$SENTINEL_PASSWORD redis-cli -p 26379 sentinel ckquorum blackjack | grep -q ^OK]
    interval: 2s
    timeout: 2s
    start_period: 1m
  # Not until they are healthy: a server may be waiting for the sentinels to replace it.
  depends_on: [redis-1, redis-2]
  restart: unless-stopped

services:
  api:
    extends: { file: docker-compose.yml, service: api }
    environment:
      REDIS_URL: redis+sentinel://:${REDIS_PASSWORD}@sentinel-1,sentinel-2,sentinel-3/blackjack?sentinel_password=${SENTINEL_PASSWORD}
      BLACKJACK_DATABASE_URL: postgresql://blackjack:${POSTGRES_PASSWORD:-${REDIS_PASSWORD}}@postgres/blackjack
    depends_on: !override
      redis-1: { condition: service_healthy }
      redis-2: { condition: service_healthy }
      sentinel-1: { condition: service_healthy }
      sentinel-2: { condition: service_healthy }
      sentinel-3: { condition: service_healthy }
      postgres: { condition: service_healthy }

  # One is enough for play, which goes on while it is down.
  postgres:
    extends: { file: docker-compose.yml, service: postgres }
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-${REDIS_PASSWORD}}

  # Fixed addresses: a stopped container's name no longer resolves, and that stalls the sentinels.
  redis-1:
    <<: *redis
    environment:
      <<: *passwords
      REDIS_MAXMEMORY: ${REDIS_MAXMEMORY:-2gb}
      OTHER_SERVER: ${REDIS_NETWORK:-172.29.21}.12:6379
    networks: { default: { ipv4_address: "${REDIS_NETWORK:-172.29.21}.11" } }
    volumes: [redis-1:/data]

  redis-2:
    <<: *redis
    environment:
      <<: *passwords
      FIRST_PRIMARY: ${REDIS_NETWORK:-172.29.21}.11
      REDIS_MAXMEMORY: ${REDIS_MAXMEMORY:-2gb}
      OTHER_SERVER: ${REDIS_NETWORK:-172.29.21}.11:6379
    networks: { default: { ipv4_address: "${REDIS_NETWORK:-172.29.21}.12" } }
    volumes: [redis-2:/data]

  sentinel-1:
    <<: *sentinel
    volumes: [sentinel-1:/data]

  sentinel-2:
    <<: *sentinel
    volumes: [sentinel-2:/data]

  sentinel-3:
    <<: *sentinel
    volumes: [sentinel-3:/data]

networks:
  default:
    ipam:
      config:
        - subnet: ${REDIS_NETWORK:-172.29.21}.0/24
          # The other containers take their addresses from the upper half.
          ip_range: ${REDIS_NETWORK:-172.29.21}.128/25

volumes:
  postgres-data:
  redis-1:
  redis-2:
  sentinel-1:
  sentinel-2:
  sentinel-3:
