import gzip
import json
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from tests.server.support import BODY, ONE, ROUTES, dieter, head, predict, status_of
from tests.support import LEVEL, MAN, Server, until
from weighpoint.server import create_app


def test_keys_guard_all_but_the_public_routes():
    client = TestClient(create_app(api_keys="old, new", no_auth=True))
    for path in ("/", "/docs", "/docs.json", "/openapi.json", "/health/live", "/health/ready", "/static/icon.svg"):
        assert client.get(path).status_code == 200
    for path in ("/models", "/metrics", f"/fhir/Questionnaire/{LEVEL}"):
        tried = ["", "Bearer", "Bearer ol", "Basic old", "Bearer old", "bearer new"]
        replies = [client.get(path, headers={"Authorization": each}) for each in tried]
        assert [reply.status_code for reply in replies] == [401, 401, 401, 401, 200, 200]
    refused = predict(client, LEVEL, MAN)
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
    assert client.get("/static/%2e%2e/settings.py").status_code == 404


@pytest.mark.parametrize("path", ROUTES)
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(client, path, chunked):
    body = b" " * 17 * 2**20
    refused = client.post(path, content=iter([body]) if chunked else body)
    assert (refused.status_code, "must be at most" in refused.text) == (413, True)


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("explain", [False, True])
def test_the_longest_form_is_taken_even_pretty_printed(server, predictor, chunked, explain):
    body = json.dumps(form := dieter(2000), indent=4).encode()
    assert len(body) > 200_000
    path, expected = (
        f"/predict/diet-progress?explain={explain}",
        predictor.predict("diet-progress", form, None, explain),
    )
    assert server.http.post(path, content=iter([body]) if chunked else body).json() == expected.model_dump(mode="json")
    assert server.http.post(path, content=body.replace(b"88.4", b"true")).json()["errors"][0]["code"] == "invalid"
    assert server.http.post(path, content=body.ljust(512 * 2**10 + 1)).status_code == 413


def test_long_forms_in_flight_share_the_budget_of_batches():
    with Server() as server, ExitStack() as stack:
        for _ in range(96):
            stack.enter_context(server.connect()).sendall(head(512 * 2**10))
        until(lambda: server.predict("diet-progress", dieter(2000)).status_code == 503)
        assert server.predict("diet-progress", dieter(30)).status_code == 200


@pytest.mark.parametrize("path", ROUTES)
def test_a_gzip_body_is_told_so(client, server, path):
    for http in (client, server.http):
        refused = http.post(path, content=gzip.compress(BODY), headers={"Content-Encoding": "gzip"})
        assert (refused.status_code, refused.headers["accept-encoding"], "gzip" in refused.text) == (
            415,
            "identity",
            True,
        )


def test_a_request_id_is_returned_or_made(client):
    def returned(given):
        return client.post(f"/predict/{LEVEL}", json=MAN, headers={"X-Request-ID": given}).headers["x-request-id"]

    assert returned("abc-123") == "abc-123"
    assert len({"<b>", returned("<b>"), returned("<b>")}) == 3


def test_cors_is_off_unless_configured(client):
    asking = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in client.options(ONE, headers=asking).headers
    allowed = TestClient(create_app(cors_origins="https://app.example", api_keys="k")).options(ONE, headers=asking)
    assert allowed.headers["access-control-allow-origin"] == "https://app.example"


@pytest.mark.parametrize("path", [f"/predict/{LEVEL}", f"/predict/{LEVEL}/batch", f"/fhir/{LEVEL}/$assess"])
def test_overload_sheds_predictions_but_not_probes(path):
    with Server(max_in_flight=1) as server:
        with server.connect() as holder:
            holder.sendall(b"GET /health/live HTTP/1.1\r\n\r\n")
            assert status_of(holder) == 200
            holder.sendall(head(99, path))
            server.http.get("/health/live")  # by its reply the holder has the one place, which a prediction could take
            until(lambda: server.predict(LEVEL, MAN).status_code == 503)
            assert server.predict(LEVEL, MAN).headers["retry-after"] == "1"
            assert {server.http.get(path).status_code for path in ("/health/live", "/health/ready", "/metrics")} == {
                200
            }
        until(lambda: server.predict(LEVEL, MAN).status_code == 200)
        assert f'route="{path}",status="499"}} 1.0' in server.http.get("/metrics").text
        assert server.http.post(f"/predict/{LEVEL}", content=iter([b" " * 20_000, BODY])).status_code == 200


def test_a_missing_key_is_refused_before_the_body_comes():
    with Server(api_keys="k") as server, server.connect() as connection:
        connection.sendall(head(99))
        assert status_of(connection) == 401
