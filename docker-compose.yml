name: weighpoint

services:
  weighpoint:
    build: .
    image: weighpoint:0.3.0
    # Open only because the port is on loopback. Keys, once set, always win over --no-auth.
    command: [serve, --no-auth]
    ports: ["127.0.0.1:8000:8000"]
    environment:
      WEIGHPOINT_API_KEYS: ${WEIGHPOINT_API_KEYS:-}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped

  train:
    profiles: [train]
    build: { context: ., target: train }
    command: [fit, obesity-level, --out, models]
    user: ${HOST_USER:-1000:1000} # so that you own what it writes
    volumes: [".:/work"]

  prometheus:
    profiles: [prometheus]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    configs:
      - { source: prometheus, target: /etc/prometheus/prometheus.yml }
      - { source: alerts, target: /etc/prometheus/alerts.yml }

configs:
  alerts:
    file: deploy/prometheus/alerts.yml
  prometheus:
    content: |
      rule_files: [/etc/prometheus/alerts.yml]
      scrape_configs:
        - job_name: weighpoint
          scrape_interval: 15s
          authorization: { credentials: "${WEIGHPOINT_SCRAPE_KEY:-${WEIGHPOINT_API_KEYS:-none}}" }
          static_configs: [{ targets: ["weighpoint:8000"] }]
