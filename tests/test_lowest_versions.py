"""The lowest versions that pyproject.toml allows, indirect ones included, are enough to serve."""

import os
import sys

import pytest

from tests.server.support import ONE, collector
from tests.support import MAN, PEOPLE, ROOT, Server, as_fhir, run

ORIGIN = "https://app.example"


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs packages: set CI=true")
def test_the_server_starts_and_answers_on_the_lowest_versions(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    lowest = ["--resolution", "lowest", "--only-binary", ":all:", "--extra", "tracing", "-r", ROOT / "pyproject.toml"]
    for step in (
        ["venv", "--python", sys.executable, tmp_path],
        ["pip", "install", "--python", tmp_path, *lowest],
        ["pip", "install", "--python", tmp_path, "--no-deps", ROOT],
    ):
        finished = run("uv", *step)
        assert finished.returncode == 0, finished.stderr

    command = [tmp_path / "bin/weighpoint"]
    with collector(monkeypatch) as traces, Server(command=command, cors_origins=ORIGIN, tracing=1) as server:
        allowed = server.http.post(ONE, json=MAN, headers={"Origin": ORIGIN}).headers["access-control-allow-origin"]
        assert allowed == ORIGIN
        responses = [server.http.get(path) for path in ("/", "/docs", "/openapi.json", "/metrics", "/fhir/metadata")]
        for task, person in PEOPLE.items():
            responses += [server.predict(task, person, explain=True), server.batch(task, [person])]
            responses.append(server.http.post(f"/fhir/{task}/$assess", json=as_fhir(person)))
        assert [each.url.path for each in responses if each.status_code != 200] == [], server.log
        assert server.stop() == 0
        assert "GET /metrics" in "".join(traces), server.log
