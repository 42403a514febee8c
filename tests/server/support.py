"""Requests as bytes, and the programs that stand around a server."""

import json
import re
import resource
import subprocess
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.client import HTTPResponse
from http.server import BaseHTTPRequestHandler, HTTPServer

from prometheus_client.parser import text_string_to_metric_families

from tests.support import LEVEL, MAN, program, until

BODY = json.dumps(MAN).encode()
ONE, BATCH, _ = ROUTES = [f"/predict/{LEVEL}", f"/predict/{LEVEL}/batch", f"/fhir/{LEVEL}/$assess"]


def predict(client, task, answers, **query):
    return client.post(f"/predict/{task}", json=answers, params=query)


def batch(client, task, items, **query):
    return client.post(f"/predict/{task}/batch", json={"items": items}, params=query)


def dieter(weigh_ins):
    """A diet-progress form, with a weigh-in every four hours."""
    start = datetime(2026, 1, 5, 7, 30, 0, 1, UTC)
    times = (start + timedelta(hours=4 * place) for place in range(weigh_ins))
    return {"weigh_ins": [{"date": each.isoformat(), "weight_kg": 88.4 - at / 300} for at, each in enumerate(times)]}


def metric(client, name, **labels):
    """The sum over the series that have these labels."""
    samples = (
        each for family in text_string_to_metric_families(client.get("/metrics").text) for each in family.samples
    )
    return sum(
        each.value for each in samples if each.name == f"weighpoint_{name}" and labels.items() <= each.labels.items()
    )


def head(length, path=ONE, header="Host: x"):
    framing = "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}"
    return f"POST {path} HTTP/1.1\r\n{header}\r\n{framing}\r\n\r\n".encode()


def batch_request(items, query=""):
    body = json.dumps({"items": items}).encode()
    return head(len(body), BATCH + query) + body


def status_of(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        response.read()
        return response.status


def statuses(connection):
    """Of every reply until the server closes."""
    with connection.makefile("rb") as replies:
        return list(map(int, re.findall(rb"(?:^|[}>\s])HTTP/1.1 (\d+)", replies.read())))


def allow_many_files():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 4096), hard))


def load(url, seconds, folder):
    """A wrk command that posts one form."""
    script = folder / "post.lua"
    script.write_text(f'wrk.method = "POST"\nwrk.body = [[{BODY.decode()}]]')
    return [program("wrk"), "-t1", "-c32", f"-d{seconds}", "--timeout", "20s", "-s", script, f"{url}/predict/{LEVEL}"]


@contextmanager
def nginx(folder, site):
    paths = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"daemon off; pid {folder}/pid; events {{}} http {{ {paths}\n{site} }}")
    with subprocess.Popen([program("nginx"), "-e", folder / "log", "-c", folder / "nginx.conf"]) as process:
        try:
            until((folder / "pid").exists)
            yield
        finally:
            process.terminate()


@contextmanager
def collector(monkeypatch):
    """An OTLP endpoint. Gives the list of what it is sent."""
    exports = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            exports.append(self.rfile.read(int(self.headers["content-length"])).decode("latin-1"))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{listener.server_port}")
        yield exports
        listener.shutdown()
