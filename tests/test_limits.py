import asyncio
import json
import re
import resource
from collections import Counter
from contextlib import suppress
from http.client import HTTPResponse
from pathlib import Path

import pytest

from tests.support import DIET, LEVEL, MAN, PATIENT, Server, program, run, until

BODY = json.dumps(MAN).encode()


def head(length, path=f"/predict/{LEVEL}"):
    framing = "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}"
    return f"POST {path} HTTP/1.1\r\nHost: x\r\n{framing}\r\n\r\n".encode()


def status_of(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        response.read()
        return response.status


@pytest.mark.parametrize("path", [f"/predict/{LEVEL}", f"/predict/{LEVEL}/batch", f"/fhir/{LEVEL}/$assess"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(server, path, chunked):
    pieces = [b" " * 2**20] * 17
    assert server.http.post(path, content=iter(pieces) if chunked else b"".join(pieces)).status_code == 413
    assert server.predict(LEVEL, MAN).status_code == 200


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


@pytest.mark.parametrize("path", [f"/predict/{LEVEL}", f"/predict/{LEVEL}/batch", f"/fhir/{LEVEL}/$assess"])
def test_overload_sheds_predictions_but_not_probes(path):
    with Server(max_in_flight=1) as server:
        with server.connect() as holder:
            holder.sendall(head(99, path))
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


def test_single_requests_pass_a_long_batch(server):
    body = json.dumps({"items": [MAN] * 100}).encode()
    with server.connect() as batch:
        batch.sendall(head(len(body), f"/predict/{LEVEL}/batch?explain=true") + body)
        received = batch.recv(2**20)
        assert server.predict(LEVEL, MAN).status_code == 200
        batch.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                received += batch.recv(2**20)
    assert received.count(b'"prediction"') < 50


def test_a_storm_of_a_thousand_connections():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 4096), hard))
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
        peak = Path(f"/proc/{server.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        print(outcomes, peak)
        assert int(peak) * 1024 < 300e6
        assert '"error"' not in server.log
    assert (outcomes["good", 200], outcomes["slow", 408], outcomes["huge", 413]) == (200, 200, 200)
    assert {status for kind, status in outcomes if kind == "huge, chunked"} <= {413, 503}
    assert {status for kind, status in outcomes if kind == "full batch"} <= {200, 503}


def load(url, seconds, folder):
    """A wrk command that posts one form."""
    script = folder / "post.lua"
    script.write_text(f'wrk.method = "POST"\nwrk.body = [[{BODY.decode()}]]')
    return [program("wrk"), "-t1", "-c32", f"-d{seconds}", "--timeout", "20s", "-s", script, f"{url}/predict/{LEVEL}"]


def test_memory_is_flat_under_load(tmp_path):
    with Server() as server:
        run(*load(server.url, 2, tmp_path))
        warm = server.megabytes
        assert "requests in" in run(*load(server.url, 6, tmp_path)).stdout
        assert server.megabytes < warm + 3
