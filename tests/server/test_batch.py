import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from threading import Event

import pytest

from tests.server.support import (
    BATCH,
    allow_many_files,
    batch,
    batch_request,
    dieter,
    metric,
    nginx,
    predict,
    status_of,
)
from tests.support import DIET, LEVEL, MAN, PEOPLE, ROOT, Server, free_port, until
from weighpoint.server.batch import slices

LONG_REPLY = [{"a": 0, "b": 0, "c": 0}] * 10_000  # more than the kernel would buffer


def test_a_bad_item_does_not_fail_a_batch(client):
    body = json.dumps({"items": [MAN, MAN | {"Age": float("nan")}, 3, MAN]})
    results = client.post(f"/predict/{LEVEL}/batch", content=body).json()["results"]
    assert ["errors" in each for each in results] == [False, True, True, False]
    assert batch(client, LEVEL, []).json() == {"results": []}


@pytest.mark.parametrize("explain", [False, True])
def test_a_result_repeats_its_items_id_good_or_bad(client, explain):
    ids = ["Zoë/1", "007", 0, -5, 2**63, "", "x" * 128]
    items = [person | {"id": each} for each in ids for person in (MAN, MAN | {"Age": 0})]
    results = batch(client, LEVEL, [MAN, MAN | {"id": None}, *items], explain=explain).json()["results"]
    assert [each.get("id", ...) for each in results] == [..., ..., *(item["id"] for item in items)]
    assert ["errors" in each for each in results[2:]] == [False, True] * len(ids)


@pytest.mark.parametrize(
    "given", [True, 1.5, [1], {}, "x" * 129, 2**64, float("nan")], ids=lambda given: repr(given)[:9]
)
def test_a_bad_id_rejects_its_item_alone(client, given):
    body = json.dumps({"items": [MAN | {"id": given}, MAN | {"id": 2}]})
    bad, good = client.post(BATCH, content=body).json()["results"]
    assert ([*bad], bad["errors"][0]["pointer"], good["id"]) == (["errors"], "#/id", 2)


def test_a_batch_has_limits(client):
    assert len(batch(client, DIET, [PEOPLE[DIET]] * 10_000).json()["results"]) == 10_000
    assert "10,000" in batch(client, LEVEL, [MAN] * 10_001).json()["errors"][0]["detail"]
    assert batch(client, LEVEL, [MAN] * 101, explain=True).status_code == 422
    assert batch(client, LEVEL, [[[]] * 500_000]).status_code == 413
    assert client.post(f"/predict/{LEVEL}/batch", json=[MAN]).status_code == 422


def test_a_batch_is_sliced_by_its_work():
    full, short = dieter(2000), dieter(30)
    assert [len(each) for each in slices([MAN] * 300, 128)] == [128, 128, 44]
    assert [len(each) for each in slices([full, full, 3, short, full, *[short] * 20], 128)] == [1, 1, 3, 19, 1]


def test_a_batch_of_long_forms_keeps_its_order(client):
    forms = [dieter(count) for count in (2000, 1, 2001, 700, 30)]
    results = batch(client, "diet-progress", forms).json()["results"]
    alone = [predict(client, "diet-progress", form).json() for form in forms]
    assert [each.get("trend_kg") for each in results] == [each.get("trend_kg") for each in alone]
    assert ["errors" in each for each in results] == [False, False, True, False, False]


def test_a_reply_of_too_many_errors_is_refused(client):
    refused = batch(client, LEVEL, [{f"unknown {number}": 0 for number in range(30)}] * 10_000)
    assert (refused.status_code, "fewer items" in refused.text) == (413, True)
    assert client.app.state.service.buffered == 0


def test_single_requests_and_short_batches_pass_long_batches():
    with Server() as server, ExitStack() as stack:
        for _ in range(20):
            stack.enter_context(server.connect()).sendall(batch_request([MAN] * 100, "?explain=true"))
        assert server.predict(LEVEL, MAN).status_code == server.batch(LEVEL, [MAN] * 40).status_code == 200
        assert metric(server.http, "predictions_total") < 1500


def read_slowly(connection, may_hurry=lambda: True):
    """100 KB a second, at which TCP shows no progress for over a second at a time. For two seconds at least."""
    with connection, HTTPResponse(connection) as response:
        response.begin()
        start = b""
        while (len(start) < 200_000 or not may_hurry()) and not response.isclosed():
            start += response.read(10_000)
            time.sleep(0.1)
        return len(json.loads(start + response.read())["results"])


def test_slow_readers_get_whole_replies_and_hold_nobody_up():
    with Server(request_seconds=0.7) as server, ThreadPoolExecutor() as pool:
        readers, passed = [server.connect() for _ in range(2)], Event()
        for reader in readers:
            reader.sendall(batch_request(LONG_REPLY))
        reading = [pool.submit(read_slowly, reader, passed.is_set) for reader in readers]
        until(lambda: metric(server.http, "batch_size_count") == 2)
        assert server.batch(LEVEL, [MAN] * 400).status_code == 200
        assert metric(server.http, "requests_total", route=BATCH) == 1
        passed.set()
        assert [each.result() for each in reading] == [10_000, 10_000]


def test_a_slow_reader_gets_its_whole_reply_through_our_nginx(impatient, tmp_path):
    site = re.sub(r":800\d", f":{impatient.port}", (ROOT / "deploy/nginx.conf").read_text())
    with nginx(tmp_path, site.replace(":8080", f":{(port := free_port())}")):
        reader = socket.create_connection(("127.0.0.1", port), 30)
        reader.sendall(batch_request(LONG_REPLY))
        assert read_slowly(reader) == 10_000


def test_a_reply_that_is_not_read_is_cut_and_not_counted_as_a_200(impatient):
    before = metric(impatient.http, "requests_total", route=BATCH, status="499")
    with impatient.connect() as connection:
        connection.sendall(batch_request([{}] * 5000))
        until(lambda: metric(impatient.http, "requests_total", route=BATCH, status="499") == before + 1)


@pytest.mark.parametrize(("size", "query", "pipelined"), [(10_000, "", 1), (100, "?explain=true", 3)])
def test_an_abandoned_batch_is_dropped(server, size, query, pipelined):
    def seen():
        return metric(server.http, "requests_total", route=BATCH, status="499"), metric(
            server.http, "predictions_total", task=LEVEL
        )

    left, predicted = seen()
    with ExitStack() as stack:
        others = [stack.enter_context(server.connect()) for _ in range(3)]
        for other in others:  # a queue, so that it is not answered before its client is missed
            other.sendall(batch_request([PEOPLE[DIET]] * 3000).replace(LEVEL.encode(), DIET.encode(), 1))
        with server.connect() as connection:
            connection.sendall(batch_request([MAN] * size, query) * pipelined)
        assert list(map(status_of, others)) == [200] * 3
    until(lambda: seen()[0] > left, 10)
    assert seen()[1] < predicted + size * pipelined
    assert '"error"' not in server.log


def test_an_http_1_0_client_gets_plain_json(server):
    with server.connect() as connection, connection.makefile("rb") as reply:
        connection.sendall(batch_request([MAN] * 200).replace(b"HTTP/1.1", b"HTTP/1.0"))
        assert len(json.loads(reply.read().partition(b"\r\n\r\n")[2])["results"]) == 200


def test_a_thousand_clients_that_never_read_take_bounded_memory():
    allow_many_files()
    with Server(request_seconds=60) as server, ExitStack() as stack:
        connections = [stack.enter_context(server.connect()) for _ in range(1000)]
        for connection in connections:
            connection.sendall(batch_request([{}] * 2000))
        assert {connection.recv(12, socket.MSG_WAITALL) for connection in connections} <= {
            b"HTTP/1.1 200",
            b"HTTP/1.1 503",
        }
        assert server.peak_megabytes < 300
        stack.close()
        until(lambda: server.batch(LEVEL, [MAN] * 10_000).status_code == 200)
