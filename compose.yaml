# Slopewise behind a proxy that does TLS:  SLOPEWISE_HOST=slopewise.example.org docker compose up --detach --build
name: slopewise

services:
  app:
    build: .
    restart: unless-stopped
    environment:
      STREAMLIT_SERVER_ALLOWED_HOSTS: ${SLOPEWISE_HOST:?Set it to this server's name} 127.0.0.1
      SLOPEWISE_REQUIRE_SIGN_IN: "yes"
    volumes:
      - store:/data
      - ./secrets.toml:/app/.streamlit/secrets.toml:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      SLOPEWISE_HOST: ${SLOPEWISE_HOST}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  store:
  certificates:
