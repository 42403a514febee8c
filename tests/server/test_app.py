import signal
import subprocess

import httpx
import psutil
from fastapi import Depends, FastAPI, HTTPException
from fastapi.testclient import TestClient
from playwright.sync_api import sync_playwright
from pydantic import BaseModel

from tests.server.support import ONE, ROUTES, batch, metric, nginx, predict
from tests.support import BIN, LEVEL, MAN, free_port, program, until
from weighpoint.server import create_app


class Note(BaseModel):
    stars: int


def test_a_route_of_ones_own_gets_its_body_behind_the_same_keys_and_limits():
    app = create_app(api_keys="k")
    app.openapi()

    @app.post("/notes")
    def add_note(note: Note) -> Note:
        return note

    client = TestClient(app, headers={"Authorization": "Bearer k"})
    assert client.post("/notes", json={"stars": 3}).json() == {"stars": 3}
    assert TestClient(app).post("/notes", json={"stars": 3}).status_code == 401
    assert client.post("/notes", content=iter([b" " * 600_000])).status_code == 413
    refused = client.post("/notes", json={"stars": "zebrafish"}).text
    assert ("body.stars" in refused, "zebrafish" in refused) == (True, False)
    assert "/notes" in client.get("/openapi.json").json()["paths"]


def test_a_failure_is_a_problem_and_the_hosts_log_gets_no_message(caplog):
    app, secret = create_app(), "zebrafish"

    @app.get("/broken")
    def broken():
        raise ValueError(secret)

    failed = TestClient(app).get("/broken")
    assert (failed.status_code, failed.headers["content-type"]) == (500, "application/problem+json")
    assert f"ValueError in request {failed.headers['x-request-id']}" in caplog.text
    assert secret not in caplog.text + failed.text


def test_mounted_it_keeps_its_keys_and_leaves_its_host_alone():
    host = FastAPI()
    host.mount("/health/live", create_app(api_keys="k"))  # a prefix that would be public if it were ours

    @host.post("/notes")
    def add_note(note: Note) -> Note:
        return note

    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    with TestClient(host, base_url="http://host/health/live") as client:
        assert [signal.getsignal(number) for number in signal.valid_signals()] == handlers
        assert {client.get(path).status_code for path in ("/", "/docs/", "/static/icon.svg", "/health/ready")} == {200}
        assert predict(client, LEVEL, MAN).status_code == 401
        assert client.post(ROUTES[2]).json()["resourceType"] == "OperationOutcome"
        own = client.post("http://host/notes", json={"stars": 3, "text": " " * 600_000})
        assert (own.json(), "x-request-id" in own.headers) == ({"stars": 3}, False)
        client.headers["Authorization"] = "Bearer k"
        before = metric(client, "requests_total", route=ONE, status="200")
        assert batch(client, LEVEL, [MAN]).json()["results"] == [predict(client, LEVEL, MAN).json()]
        assert metric(client, "requests_total", route=ONE, status="200") == before + 1


def test_included_as_a_router_it_runs_the_hosts_dependencies():
    def nobody():
        raise HTTPException(403)

    host = FastAPI()
    host.include_router(create_app().router, dependencies=[Depends(nobody)])
    assert predict(TestClient(host), LEVEL, MAN).status_code == 403


def test_it_runs_under_plain_uvicorn():
    port = free_port()
    with subprocess.Popen(
        [BIN / "uvicorn", "--factory", "weighpoint.server:create_app", "--port", str(port)]
    ) as uvicorn:
        try:
            until(lambda: uvicorn.poll() is not None or psutil.Process(uvicorn.pid).net_connections())
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
                assert batch(http, LEVEL, [MAN]).json()["results"] == [predict(http, LEVEL, MAN).json()]
        finally:
            uvicorn.terminate()


def test_swagger_calls_through_a_proxys_prefix(server, tmp_path):
    port = free_port()
    site = f"server {{ listen 127.0.0.1:{port}; access_log off; location /api/ {{ proxy_pass {server.url}/; }} }}"
    with nginx(tmp_path, site), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{port}/api/docs/")
        page.click("#operations-operations-live .opblock-summary-control")
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response("**/health/live") as called:
            page.get_by_role("button", name="Execute").click()
        assert (called.value.url, called.value.status) == (f"http://127.0.0.1:{port}/api/health/live", 200)


def test_an_error_of_ones_own_that_is_no_problem_document_is_left_to_fastapi():
    app = create_app()

    @app.get("/own/{status}")
    def fail(status: int):
        raise HTTPException(status, {"a": 1} if status == 409 else "text")

    replies = [TestClient(app).get(f"/own/{status}") for status in (409, 499, 304)]
    assert [(each.status_code, each.text) for each in replies] == [
        (409, '{"detail":{"a":1}}'),
        (499, '{"detail":"text"}'),
        (304, ""),
    ]
