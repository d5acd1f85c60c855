FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/jeolai && /opt/jeolai/bin/pip install --no-cache-dir ".[postgres,otel]"

FROM python:3.13-slim
COPY --from=build /opt/jeolai /opt/jeolai
RUN useradd --uid 10001 --create-home jeolai && install -d -o 10001 /data /models /shop
USER 10001
WORKDIR /shop

# `--build-arg EMBEDDING_MODEL=off` builds without one.
ARG EMBEDDING_MODEL=Xenova/all-MiniLM-L6-v2
ENV PATH=/opt/jeolai/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    PORT=8501 \
    JEOLAI_HOME=/shop \
    JEOLAI_DATA_DIR=/data \
    JEOLAI_LOG_SECRETS=false \
    JEOLAI_EMBEDDING_MODEL=$EMBEDDING_MODEL \
    FASTEMBED_CACHE_PATH=/models

# A failed download fails the build. Otherwise each new container would try it again.
RUN python -c "import os, sys; from jeolai_core.text.embeddings import local_embedder; \
model = local_embedder(os.environ['JEOLAI_EMBEDDING_MODEL']); \
sys.exit(0 if model.wait() or model.name == 'off' else model.status)"

VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as u; u.urlopen('http://127.0.0.1:' + os.environ['PORT'] + '/health/ready')"]
CMD ["jeolai", "serve", "--no-browser"]
