import json
import os
import sys

from tests.server.support import collector
from tests.support import DIET, LEVEL, MAN, PATIENT, PEOPLE, Server, as_fhir

MARK, NUMBER = "zebrafish", 77.7654321
BROKEN = f"""
from weighpoint import cli
from weighpoint.models.model import Model
answer = Model.answer
def failing(self, forms, *more):
    if any(form.age == 66 for form in forms):
        raise ValueError(repr(forms) + "{MARK}")
    return answer(self, forms, *more)
Model.answer = failing
cli.main()
"""


def test_marked_answers_reach_no_log_metric_trace_or_error(monkeypatch):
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

    with (
        collector(monkeypatch) as traces,
        Server(command=[sys.executable, "-c", BROKEN], access_log=1, tracing=1) as server,
    ):
        responses = [
            server.http.post(f"/predict/{LEVEL}", content=body) for body in (f'{{"Age": {MARK}', MARK * 99_999)
        ]
        responses += [server.http.get(f"/{MARK}"), server.http.get(f"/models/{MARK}/{MARK}")]
        responses += [server.predict(LEVEL, MAN, **{name: MARK}) for name in ("model", "explain", "Weight")]
        for task, person in people:
            responses += [server.predict(task, person), server.http.post(f"/fhir/{task}/$assess", json=as_fhir(person))]
            responses.append(server.predict(task, person, explain=True))
            responses.append(server.batch(task, [person]))
        responses.append(server.http.post(f"/fhir/{LEVEL}/$assess", json={"resourceType": MARK, "item": [MARK]}))
        with server.connect() as connection:
            connection.sendall(f"{MARK}\r\n\r\n".encode())
            raw = connection.recv(999).decode()
        metrics = server.http.get("/metrics").text
        assert server.stop() == 0
        assert "GET /metrics" in "".join(traces)
        log = server.log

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
