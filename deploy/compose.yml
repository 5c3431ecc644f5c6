# One node on SQLite. To get in: docker compose exec hoplet cat /data/set-up-link /data/admin-key

services:
  hoplet:
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      HOPLET_PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8080}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
