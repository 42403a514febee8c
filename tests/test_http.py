import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import DIET, LEVEL, MAN, PEOPLE, Server, as_fhir, run
from weighpoint.tasks import TASKS

BODY = json.dumps(MAN)


@pytest.mark.parametrize("task", TASKS)
def test_a_reply_keeps_the_contract(server, task):
    response = server.predict(task, PEOPLE[task])
    reply = response.json()
    assert list(reply["probabilities"]) == list(TASKS[task].labels)
    assert reply["prediction"] == max(reply["probabilities"], key=reply["probabilities"].get)
    assert reply["model"].keys() == {"name", "version", "trained_on"}
    assert response.headers["cache-control"] == "no-store"
    assert server.predict(task, PEOPLE[task], explain="false").json() == reply


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ("", "#"),
        ("{", "#"),
        ("[]", "#"),
        (b"\xff", "#"),
        ("[" * 5000, "#"),
        (BODY.replace("31", "NaN"), "#/Age"),
        (BODY.replace("31", "-Infinity"), "#/Age"),
        (BODY.replace("31", "1e999"), "#/Age"),
        (BODY.replace("31", "9" * 400), "#/Age"),
    ],
    ids=lambda value: repr(value)[:24],
)
@pytest.mark.parametrize("query", ["", "?explain=true"])
def test_a_bad_body_is_a_problem(server, body, pointer, query):
    response = server.http.post(f"/predict/{LEVEL}{query}", content=body)
    assert (response.status_code, response.headers["content-type"]) == (422, "application/problem+json")
    assert [error["pointer"] for error in response.json()["errors"]] == [pointer]


def test_what_is_unknown_is_told_what_exists(server):
    assert "abilstm" in server.predict(LEVEL, MAN, model="nope").json()["detail"]
    assert DIET in server.predict("nope", MAN).json()["detail"]
    assert "modle" in server.predict(LEVEL, MAN, modle="knn").json()["errors"][0]["detail"]
    wrong_method = server.http.get(f"/predict/{LEVEL}")
    assert (wrong_method.status_code, wrong_method.headers["allow"]) == (405, "POST")


def test_every_listed_model_has_a_card_and_answers(server):
    models = server.http.get("/models").json()["models"]
    assert {each["name"] for each in models if each["default"]} == {"abilstm", "anga", "screen"}
    for each in models:
        assert server.http.get("/models/{task}/{name}".format(**each)).json()["version"] == each["version"]
        reply = server.predict(each["task"], PEOPLE[each["task"]], model=each["name"]).json()
        assert reply["model"]["version"] == each["version"]


def test_requests_that_share_a_run_get_their_own_replies(server):
    with ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda kg: server.predict(LEVEL, MAN | {"Height": 1, "Weight": kg}).json(), range(101))
    assert [reply.get("bmi") for reply in replies] == [None] * 10 + list(range(10, 101))


def test_a_bad_item_does_not_fail_a_batch(server):
    body = f'{{"items": [{BODY}, {BODY.replace("31", "NaN")}, 3, {BODY}]}}'
    results = server.http.post(f"/predict/{LEVEL}/batch", content=body).json()["results"]
    assert ["errors" in each for each in results] == [False, True, True, False]
    assert server.batch(LEVEL, []).json() == {"results": []}


def test_a_batch_has_limits(server):
    assert len(server.batch(DIET, [PEOPLE[DIET]] * 10_000).json()["results"]) == 10_000
    assert "10,000" in server.batch(LEVEL, [MAN] * 10_001).json()["errors"][0]["detail"]
    assert server.batch(LEVEL, [MAN] * 101, explain=True).status_code == 422
    assert server.batch(LEVEL, [[[]] * 500_000]).status_code == 413
    assert server.http.post(f"/predict/{LEVEL}/batch", json=[MAN]).status_code == 422


@pytest.mark.parametrize("answers", [MAN, MAN | {"Age": 0}, {}])
@pytest.mark.parametrize(
    ("path", "wrap"), [("/predict/{}", dict), ("/fhir/{}/$assess", as_fhir), ("/fhir/{}/$assess", dict)]
)
def test_the_express_path_and_the_app_answer_alike(server, answers, path, wrap):
    def sent(content, **headers):
        response = server.http.post(path.format(LEVEL), content=content, headers={"X-Request-ID": "same", **headers})
        return response.status_code, response.content, {**response.headers, "date": ""}

    body = json.dumps(wrap(answers)).encode()
    by_the_app = sent(body, Origin="https://app.example")
    assert sent(body) == by_the_app
    assert sent(iter([body[:9], body[9:]])) == by_the_app
    assert sent(iter([body[:1], *[b" " * 5000] * 8, body[1:]])) == by_the_app  # handed over part-way


@given(
    st.lists(st.tuples(st.sampled_from(["", "?model=knn", "?explain=0"]), st.booleans()), min_size=1, max_size=6),
    st.integers(1, 900),
)
def test_pipelined_requests_keep_their_order_however_they_are_cut(server, queries, piece):
    stream = ""
    for index, (query, chunked) in enumerate(queries):
        body = json.dumps(MAN | {"Height": 1, "Weight": 20 + index})
        stream += f"POST /predict/{LEVEL}{query} HTTP/1.1\r\n" + (
            f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n"
            if chunked
            else f"Content-Length: {len(body)}\r\n\r\n{body}"
        )
    stream += "GET /health/live HTTP/1.0\r\n\r\n"
    with server.connect() as connection, connection.makefile() as replies:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(stream), piece):
            connection.sendall(stream[start : start + piece].encode())
        assert re.findall(r'"bmi":(\d+)', replies.read()) == [str(20 + index) for index in range(len(queries))]


def test_a_request_id_is_returned_or_made(server):
    def returned(given):
        return server.http.post(f"/predict/{LEVEL}", json=MAN, headers={"X-Request-ID": given}).headers["x-request-id"]

    assert returned("abc-123") == "abc-123"
    assert len({"<b>", returned("<b>"), returned("<b>")}) == 3


def test_an_offer_of_http2_does_not_lose_the_body(server):
    with server.connect() as connection:
        head = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk"
        for _ in range(2):
            connection.sendall(
                f"POST /predict/{LEVEL} HTTP/1.1\r\n{head}\r\nContent-Length: {len(BODY)}\r\n\r\n{BODY}".encode()
            )
            received = b""
            while not received.endswith(b"}"):
                received += connection.recv(9999)
            assert b"Obesity_Type_III" in received


def test_cors_is_off_unless_configured(server):
    asking = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in server.http.options(f"/predict/{LEVEL}", headers=asking).headers
    with Server(cors_origins="https://app.example", api_keys="k") as open_to_it:
        allowed = open_to_it.http.options(f"/predict/{LEVEL}", headers=asking)
    assert allowed.headers["access-control-allow-origin"] == "https://app.example"


def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, "--max-examples", 25, "--seed", 1, "--phases", "examples,coverage,fuzzing"]
    finished = run("schemathesis", "run", f"{server.url}/openapi.json", *options, cwd=tmp_path)
    assert finished.returncode == 0, finished.stdout
