# Any image with Python 3.11 or later, and its venv module, will do.
ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
RUN python3 -m venv /opt/weighpoint
COPY requirements/serve.txt /src/requirements/
RUN /opt/weighpoint/bin/pip install --no-cache-dir --no-deps -r /src/requirements/serve.txt
COPY pyproject.toml README.md LICENSE /src/
COPY service /src/service
COPY training /src/training
COPY artifacts /src/artifacts
RUN /opt/weighpoint/bin/pip install --no-cache-dir --no-deps /src

FROM build AS train
COPY requirements/dev.txt /src/requirements/
RUN /opt/weighpoint/bin/pip install --no-cache-dir -c /src/requirements/dev.txt "/src[train]"
ENV PATH=/opt/weighpoint/bin:$PATH HOME=/tmp
USER 10001:10001
WORKDIR /work
ENTRYPOINT ["weighpoint-train"]

FROM ${BASE_IMAGE} AS serve
COPY --from=build /opt/weighpoint /opt/weighpoint
ENV PATH=/opt/weighpoint/bin:$PATH PYTHONDONTWRITEBYTECODE=1 WEIGHPOINT_HOST=0.0.0.0 WEIGHPOINT_PORT=8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['WEIGHPOINT_PORT'])); c.request('GET', '/health/ready'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["weighpoint"]
CMD ["serve"]
