# Not run: this file has never been started, for want of a Docker engine. `npm run chaos` runs the same
# processes without containers. docs/operations.md has the steps.
name: shipwatch

x-shipwatch: &shipwatch
  build: .
  restart: unless-stopped
  # An API gives requests under way 25 s to finish.
  stop_grace_period: 35s
  environment:
    DATABASE_URL: postgres://shipwatch@postgres/shipwatch
    # Outside the URL, the password may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    SHIPWATCH_SECRET: ${SHIPWATCH_SECRET:?Set SHIPWATCH_SECRET}
    TEMPORAL_ADDRESS: temporal:7233
  # The secrets that shipwatch.yaml names, such as a desk's key, as NAME='value' lines.
  env_file: [{ path: secrets.env, required: false }]
  configs:
    - { source: settings, target: /data/shipwatch.yaml }
  depends_on:
    postgres: { condition: service_healthy }
    temporal: { condition: service_healthy }

x-api: &api
  <<: *shipwatch
  command: [api, --host, 0.0.0.0]
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8400/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 10s

x-worker: &worker
  <<: *shipwatch
  # A page check opens public_url, so 127.0.0.1:8400 must lead a worker to the gateway too.
  network_mode: service:gateway

services:
  postgres:
    image: postgres:17.10
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: shipwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, shipwatch]
      interval: 3s
      retries: 20

  # The dev server: one node on SQLite, with no sign-in, so it publishes no port. Its makers say that it is
  # not for production, and it cannot open its file under another version.
  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command:
      [
        server,
        start-dev,
        --ip,
        0.0.0.0,
        --db-filename,
        /home/temporal/temporal.db,
        --sqlite-pragma,
        synchronous=FULL,
      ]
    volumes: [temporal:/home/temporal]
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 3s
      retries: 20

  gateway:
    image: caddy:2.11.2
    user: nobody
    restart: unless-stopped
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    configs:
      - { source: gateway, target: /etc/caddy/Caddyfile }
    networks:
      default: { ipv4_address: 172.30.84.2 }
    environment: { XDG_CONFIG_HOME: /tmp, XDG_DATA_HOME: /tmp }
    ports: ["127.0.0.1:8400:8400"]

  api-1: *api
  api-2: *api

  # Only one worker may take the notebook queue. Its browser profile is in the volume.
  worker-1:
    <<: *worker
    command: [worker, --queues, "main,pages,notebook"]
    volumes: [worker:/data]
  worker-2:
    <<: *worker
    command: [worker, --queues, "main,pages"]

configs:
  # For more settings, put `file: ./shipwatch.yaml` in place of `content`.
  settings:
    content: |
      public_url: http://127.0.0.1:8400
      trusted_proxies: [172.30.84.2]
  # A request that finds one API down goes to the other. Caddy repeats a POST only if it was never sent.
  gateway:
    content: |
      {
        admin off
      }
      :8400 {
        reverse_proxy api-1:8400 api-2:8400 {
          lb_try_duration 10s
          fail_duration 5s
          health_uri /healthz
          health_interval 2s
        }
      }

networks:
  # The APIs believe the gateway's X-Forwarded-For, so it has an address that no other container can get.
  default:
    ipam:
      config: [{ subnet: 172.30.84.0/24, ip_range: 172.30.84.128/25 }]

volumes:
  postgres:
  temporal:
  worker:
