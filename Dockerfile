# Any image of Debian 12 or later will do.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# The fonts are for the reports' pictures, which are drawn here and not in the browser.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates fonts-dejavu-core fonts-noto-cjk python3-venv \
    && rm -r /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt .
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --requirement requirements.txt

COPY . .
RUN chmod -R a+rX,go-w /app \
    && /opt/venv/bin/python -m compileall -q /app \
    && printf '#!/bin/sh\nexec /opt/venv/bin/python /app/slopewise.py "$@"\n' > /usr/local/bin/slopewise \
    && chmod a+rx /usr/local/bin/slopewise \
    && useradd --uid 1000 --home-dir /tmp slopewise \
    && install --directory --owner slopewise --mode 700 /data \
    && chmod go-w /var/tmp /run/lock

USER 1000
# .streamlit/config.toml binds 127.0.0.1, which nothing outside the container could reach.
ENV PATH=/opt/venv/bin:/usr/local/bin:/usr/bin:/bin HOME=/tmp SLOPEWISE_STORE=/data STREAMLIT_SERVER_ADDRESS=0.0.0.0
VOLUME /data
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["python", "-m", "ui.server", "--server.headless", "true"]
