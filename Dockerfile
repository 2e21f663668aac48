FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .

RUN useradd --create-home --uid 1000 slopewise && install -d -o slopewise -m 700 /data
USER slopewise
ENV SLOPEWISE_STORE=/data
VOLUME /data

EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
# .streamlit/config.toml binds 127.0.0.1, which nothing outside the container could reach.
CMD ["python", "-m", "ui.server", "--server.address", "0.0.0.0", "--server.port", "8501", "--server.headless", "true"]
