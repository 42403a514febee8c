import asyncio
import json
import re
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.server.support import (
    BATCH,
    BODY,
    ONE,
    allow_many_files,
    batch_request,
    head,
    nginx,
    status_of,
    statuses,
)
from tests.support import (
    DIET,
    LEVEL,
    MAN,
    PATIENT,
    Server,
    free_port,
    until,
)


def test_endless_headers_and_garbage_are_refused(server):
    with server.connect() as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nX: " + b"a" * 33_000)
        assert status_of(connection) == 431
    assert server.http.get("/", headers={"Cookie": "a" * 34_000}).status_code == 431
    for garbage in (b"hello\r\n\r\n", b"CONNECT x:1 HTTP/1.1\r\n\r\n"):
        with server.connect() as connection:
            connection.sendall(garbage)
            assert status_of(connection) == 400


def test_large_headers_are_refused_behind_another_request(server):
    with server.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(head(len(BODY)) + BODY + head(len(BODY)).replace(b"Host: x", b"X: " + b"a" * 33_000) + BODY)
        assert re.findall(rb"HTTP/1.1 (\d+)", replies.read()) == [b"200", b"431"]


def test_a_fault_in_sending_fhir_is_an_operation_outcome(server):
    with server.connect() as connection, connection.makefile("rb") as reply:
        connection.sendall(head(None, f"/fhir/{LEVEL}/$assess") + b"zz\r\n")
        assert b'"resourceType":"OperationOutcome"' in reply.read()


def test_slow_senders_time_out_and_idle_connections_do_not():
    with Server(request_seconds=0.5) as server, server.connect() as idle:
        idle.sendall(head(len(BODY)))
        server.http.get("/health/live")
        idle.sendall(BODY)
        assert status_of(idle) == 200
        for start in (b"POST /pre", head(99) + b"{"):
            with server.connect() as slow:
                slow.sendall(start)
                assert status_of(slow) == 408
        idle.sendall(head(len(BODY)) + BODY + head(9999))
        assert [status_of(idle), status_of(idle)] == [200, 408]


def test_an_offer_of_http2_does_not_lose_the_body(server):
    with server.connect() as connection:
        offer = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk"
        for _ in range(2):
            connection.sendall(head(len(BODY), header=offer) + BODY)
            received = b""
            while not received.endswith(b"}"):
                received += connection.recv(9999)
            assert b"Obesity_Type_III" in received


def test_endless_trailers_are_refused(server):
    with server.connect() as connection:
        connection.sendall(head(None) + b"0\r\n" + b"X: a\r\n" * 50_000)
        assert status_of(connection) == 431


@pytest.mark.parametrize(
    ("settings", "size", "status"), [({"api_keys": "k"}, 8, 401), ({}, 17, 413), ({"max_in_flight": 1}, 8, 503)]
)
def test_an_early_refusal_reaches_a_client_that_is_still_sending(settings, size, status, tmp_path):
    port = free_port()
    with Server(**settings) as server, server.connect() as holder:
        holder.sendall(head(99))
        proxy = f"client_max_body_size 0; client_body_buffer_size 20m; location / {{ proxy_pass {server.url}; }}"
        with nginx(tmp_path, f"server {{ listen 127.0.0.1:{port}; access_log off; {proxy} }}"):
            for target in [server.port, port] * 5:
                with socket.create_connection(("127.0.0.1", target), 30) as connection:
                    connection.sendall(head(size * 2**20, BATCH, "Host: x\r\nConnection: close") + b" " * size * 2**20)
                    assert status_of(connection) == status


def test_a_refusal_of_its_headers_reaches_a_client_that_is_still_sending(server):
    with server.connect() as connection:
        connection.sendall(head(2**23, BATCH, "X: " + "a" * 40_000) + b" " * 2**23)
        assert status_of(connection) == 431


@pytest.mark.parametrize(
    "requests",
    [
        [head(len(BODY)) + BODY],
        [head(len(BODY), f"{ONE}?explain=true") + BODY],
        [batch_request([MAN] * 100, "?explain=true")] * 2,
    ],
    ids=["fast path", "app", "long and pipelined"],
)
def test_a_client_that_half_closes_is_answered(server, requests):
    with server.connect() as connection:
        connection.sendall(b"".join(requests))
        connection.shutdown(socket.SHUT_WR)
        assert statuses(connection) == [200] * len(requests)


def test_garbage_is_refused_after_the_replies_that_are_due(server):
    with server.connect() as connection:
        connection.sendall(batch_request([MAN]) + b"hello\r\n\r\n")
        assert statuses(connection) == [200, 400]


def test_a_stray_line_end_is_no_request(impatient):
    with impatient.connect() as connection:
        for _ in range(2):
            connection.sendall(head(len(BODY)) + BODY)
            assert status_of(connection) == 200
            connection.sendall(b"\r\n")
            time.sleep(0.7)


def test_a_pipelined_request_is_not_blamed_for_its_wait():
    requests = [batch_request([MAN] * 100, "?explain=true"), batch_request([MAN] * 3000)]
    with Server(request_seconds=0.5) as server, ExitStack() as stack, ThreadPoolExecutor() as pool:
        *others, connection = [stack.enter_context(server.connect()) for _ in range(12)]
        for other in others:
            other.sendall(requests[0])
        pool.submit(connection.sendall, b"".join(requests) + b"GET /health/live HTTP/1.0\r\n\r\n")
        assert statuses(connection) == [200, 200, 200]


def test_a_long_upload_goes_on_while_it_makes_progress(impatient):
    request = batch_request([MAN] * 2000)
    with impatient.connect() as connection:
        for start in range(0, len(request), 30_000):
            connection.sendall(request[start : start + 30_000])
            time.sleep(0.1)
        assert status_of(connection) == 200


def test_pipelining_and_leaving_logs_no_failure(server):
    for _ in range(20):
        with server.connect() as connection:
            connection.sendall(batch_request([MAN] * 30) * 5)
    assert server.batch(LEVEL, [MAN] * 30).status_code == 200
    assert '"error"' not in server.log


def test_a_pipeline_has_a_limit(server):
    with server.connect() as connection:
        connection.sendall(b"GET /health/live HTTP/1.1\r\n\r\n" * 100)
        assert statuses(connection) == [200] * 16


@pytest.mark.parametrize(
    "sent",
    [
        head(len(BODY)) + BODY,
        b"GET /models/diet-adherence/anga HTTP/1.1\r\n\r\n",
        head(0, header="a:b\r\n" * 4000 + "c:d"),
    ],
    ids=["forms", "long replies", "many headers"],
)
def test_a_thousand_pipelines_that_are_never_read_take_bounded_memory(sent):
    allow_many_files()
    with Server() as server, ExitStack() as stack:
        connections = [stack.enter_context(server.connect()) for _ in range(1000)]
        for connection in connections:
            connection.sendall((sent * 64)[:32_000])
        assert all(connection.recv(1, socket.MSG_PEEK) for connection in connections)
        process = psutil.Process(server.process.pid)
        until(lambda: process.cpu_percent(0.2) < 10)
        assert server.peak_megabytes < 300


@pytest.mark.parametrize("query", ["", "?explain=true"], ids=["fast path", "app"])
@pytest.mark.parametrize(("count", "status"), [(100, 200), (101, 431)])
def test_headers_have_a_limit_in_number(server, query, count, status):
    with server.connect() as connection:
        connection.sendall(head(len(BODY), ONE + query, "\r\n".join(["a: b"] * (count - 1))) + BODY)
        assert status_of(connection) == status


def test_a_storm_of_a_thousand_connections():
    allow_many_files()
    piece, batch = b" " * 100_000, json.dumps({"items": [PATIENT] * 10_000}).encode()
    kinds = {
        "good": [head(len(BODY)) + BODY],
        "slow": [head(60_000) + b" " * 59_000],
        "huge": [head(10**8), *[piece] * 1000],
        "huge, chunked": [head(None, f"/predict/{LEVEL}/batch"), *[b"%x\r\n%s\r\n" % (len(piece), piece)] * 1000],
        "full batch": [
            head(len(batch), f"/predict/{DIET}/batch"),
            *(batch[at : at + 10**5] for at in range(0, len(batch), 10**5)),
        ],
    }

    async def ask(port, kind, pieces):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)

        async def send():
            with suppress(ConnectionError):
                for each in pieces:
                    writer.write(each)
                    await writer.drain()
                    await asyncio.sleep(0)  # or one sender starves the rest

        sending = asyncio.create_task(send())
        reply = await reader.readuntil(b"\r\n\r\n")
        if kind == "good" and b" 200 " in reply:
            assert b"Obesity_Type_III" in await reader.readuntil(b"}")
        sending.cancel()
        writer.transport.abort()
        return kind, int(reply.split()[1])

    async def storm(port):
        everyone = asyncio.gather(*(ask(port, *kind) for _ in range(200) for kind in kinds.items()))
        while not everyone.done():
            assert await ask(port, "probe", [b"GET /health/live HTTP/1.1\r\n\r\n"]) == ("probe", 200)
            await asyncio.sleep(0.1)
        return Counter(await everyone)

    with Server(request_seconds=6) as server:
        outcomes = asyncio.run(asyncio.wait_for(storm(server.port), 120))
        assert server.peak_megabytes < 300
        assert '"error"' not in server.log
    assert (outcomes["good", 200], outcomes["slow", 408], outcomes["huge", 413]) == (200, 200, 200)
    assert {status for kind, status in outcomes if kind == "huge, chunked"} <= {413, 503}
    assert {status for kind, status in outcomes if kind == "full batch"} <= {200, 503}
