import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import DIET, LEVEL, MAN, PATIENT, PEOPLE, Server, as_fhir, until

MARK, NUMBER = "zebrafish", 77.7654321
BROKEN = f"""
from weighpoint import cli, model
answer = model.Model.answer
def failing(self, forms, watcher=None):
    if any(66 in form for form in forms):
        raise ValueError(repr(forms) + "{MARK}")
    return answer(self, forms, watcher)
model.Model.answer = failing
cli.main()
"""


@pytest.mark.parametrize("tracing", [True, False])  # with it, no request takes the express path
def test_marked_answers_reach_no_log_metric_trace_or_error(monkeypatch, tracing):
    traces = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            traces.append(self.rfile.read(int(self.headers["content-length"])).decode("latin-1"))
            self.send_response(200)
            self.end_headers()

    collector = HTTPServer(("127.0.0.1", 0), Collector)
    threading.Thread(target=collector.serve_forever, daemon=True).start()
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{collector.server_port}")
    good = {LEVEL: MAN | {"Weight": NUMBER}, DIET: PATIENT | {"weight_kg": NUMBER}}
    people = [
        *good.items(),
        (LEVEL, good[LEVEL] | {"Age": 66}),
        (LEVEL, good[LEVEL] | {"Height": 0.9, "Weight": 5 * NUMBER}),
    ]
    people += [
        (task, person | {name: bad})
        for task, person in PEOPLE.items()
        for name in [*person, "x"]
        for bad in (MARK, NUMBER * 100)
    ]

    with Server(command=[sys.executable, "-c", BROKEN], access_log=1, tracing=tracing) as server:
        responses = [server.http.post(f"/predict/{LEVEL}", content=body) for body in (f'{{"Age": {MARK}', MARK * 9999)]
        responses += [server.http.get(f"/{MARK}"), server.http.get(f"/models/{MARK}/{MARK}")]
        responses += [server.predict(LEVEL, MAN, **{name: MARK}) for name in ("model", "explain", "Weight")]
        for task, person in people:
            responses += [server.predict(task, person), server.http.post(f"/fhir/{task}/$assess", json=as_fhir(person))]
            responses.append(server.predict(task, person, explain=True))
            if person.get("Age") != 66:
                responses.append(server.batch(task, [person]))
        responses.append(server.http.post(f"/fhir/{LEVEL}/$assess", json={"resourceType": MARK, "item": [MARK]}))
        with server.connect() as connection:
            connection.sendall(f"{MARK}\r\n\r\n".encode())
            raw = connection.recv(999).decode()
        metrics = server.http.get("/metrics").text
        assert server.stop() == 0
        until(lambda: ("GET /metrics" in "".join(traces)) == tracing)
        log = server.log
    collector.shutdown()
    collector.server_close()

    assert {response.status_code for response in responses} == {200, 404, 413, 422, 500}
    assert "ValueError" in [json.loads(line).get("exception") for line in log.splitlines()]
    for text in (log, metrics, raw, *traces, *(response.text for response in responses)):
        assert MARK not in text
        assert "7654321" not in text.replace(".", "")
    assert "Normal_Weight" not in log + "".join(traces)


def test_requests_are_not_logged_by_default(server):
    server.predict(LEVEL, MAN)
    assert "/predict" not in server.log


def test_onnxruntimes_telemetry_is_off():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_drift_shows_in_the_metrics():
    with Server() as server:
        server.batch(DIET, [PATIENT, PATIENT | {"height_cm": 240, "weight_kg": 150}])
        metrics = server.http.get("/metrics").text
    assert f'inputs_total{{feature="height_cm",model="anga",task="{DIET}"}} 1.0' in metrics
    assert f'inputs_total{{feature="weight_kg",model="anga",task="{DIET}"}} 0.0' in metrics
    assert f'weighpoint_batch_size_sum{{task="{DIET}"}} 2.0' in metrics
