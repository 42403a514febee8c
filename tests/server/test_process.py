import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from tests.server.support import BODY, ONE, head, load, nginx, status_of
from tests.support import LEVEL, MAN, ROOT, Server, free_port, run, until
from weighpoint.models.folders import BUNDLED


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_fails_readiness_finishes_and_exits_0(workers):
    with Server(workers=workers, drain_seconds=2) as server, server.connect() as in_flight:
        in_flight.sendall(head(len(BODY)))
        server.process.terminate()
        until(lambda: server.http.get("/health/ready").status_code == 503)
        time.sleep(2.5)  # past the drain, so only this request keeps it alive
        in_flight.sendall(BODY)
        assert status_of(in_flight) == 200
        assert server.process.wait(30) == 0


def test_a_failure_at_start_up_is_logged_whole():
    code = "from weighpoint import cli; from weighpoint.server import process; process.prepare = int; cli.main()"
    finished = run(sys.executable, "-c", code, "serve", "--port", 0)
    assert finished.returncode == 3
    [failure] = [each for each in map(json.loads, finished.stderr.splitlines()) if "Traceback" in each["message"]]
    assert "TypeError: int() argument must be" in failure["message"]


def test_sighup_loads_good_models_and_keeps_them_over_bad(own_models):
    with Server("--models", own_models) as server:
        shutil.copytree(own_models / LEVEL / "mine", own_models / LEVEL / "next")
        assert server.predict(LEVEL, MAN, model="next").status_code == 404
        server.process.send_signal(signal.SIGHUP)
        until(lambda: server.predict(LEVEL, MAN, model="next").status_code == 200)
        (own_models / LEVEL / "next/model.onnx").write_bytes(b"x")
        server.process.send_signal(signal.SIGHUP)
        until(lambda: "Reload failed" in server.log)
        assert server.predict(LEVEL, MAN, model="next").status_code == 200


def test_a_model_that_a_reload_removes_is_not_found_whatever_the_body(own_models):
    with Server("--models", own_models) as server:
        (own_models / LEVEL / "mine").rename(own_models / LEVEL / "next")
        server.process.send_signal(signal.SIGHUP)
        until(lambda: "Reloaded" in server.log)
        for path in (ONE, f"/fhir/{LEVEL}/$assess"):
            assert server.http.post(f"{path}?model=mine", content="{").status_code == 404


def test_workers_share_their_metrics_and_all_reload():
    with Server(workers=2) as server, httpx.Client(headers={"Connection": "close"}, trust_env=False) as fresh:

        def both_reloaded():
            before = server.log.count("Reloaded")
            server.process.send_signal(signal.SIGHUP)
            time.sleep(1.5)
            return server.log.count("Reloaded") == before + 2

        until(both_reloaded)
        for count in range(1, 31):
            fresh.post(f"{server.url}/predict/{LEVEL}", json=MAN)
            series = f'{{label="Obesity_Type_III",model="abilstm",task="{LEVEL}"}} {count}.0'
            assert series in fresh.get(f"{server.url}/metrics").text


def test_a_key_file_is_rotated_by_a_reload_and_never_to_nothing(tmp_path):
    (keys := tmp_path / "keys").write_text("old\n")
    with Server(api_keys_file=keys) as server:
        for text, logged in (("new\n", "Reloaded"), ("", "Reload failed")):
            keys.write_text(text)
            server.process.send_signal(signal.SIGHUP)
            until(lambda logged=logged: logged in server.log)
            replies = [
                server.http.post(ONE, json=MAN, headers={"Authorization": f"Bearer {key}"}) for key in ("old", "new")
            ]
            assert [reply.status_code for reply in replies] == [401, 200]


def workers_of(server):
    return [child for child in psutil.Process(server.process.pid).children() if "spawn_main" in str(child.cmdline())]


def test_a_worker_that_restarts_beside_a_damaged_model_waits_for_it_to_be_mended(own_models):
    with Server(workers=2, models=own_models) as server:
        graph = own_models / LEVEL / "mine/model.onnx"
        sound, (survivor, victim) = graph.read_bytes(), workers_of(server)
        until(lambda: server.process.send_signal(signal.SIGHUP) or time.sleep(1.25) or server.log.count("Reloaded") > 1)
        graph.write_bytes(b"x")
        victim.kill()
        until(lambda: "cannot start" in server.log, 60)  # a worker that dies as it is pinged is given 30 seconds
        [waiting] = set(workers_of(server)) - {survivor}
        graph.write_bytes(sound)
        survivor.kill()
        survivor.wait()
        assert server.predict(LEVEL, MAN, model="mine").status_code == 200
        assert waiting.is_running()
        assert [json.loads(line)["level"] for line in server.log.splitlines()].count("error") == 1


def test_workers_do_not_outlive_their_supervisor():
    with Server(workers=2) as server:
        workers = workers_of(server)
        server.process.kill()
        try:
            until(
                lambda: (
                    not any(
                        each.laddr[1] == server.port and each.status == "LISTEN" for each in psutil.net_connections()
                    )
                )
            )
        finally:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
        assert all(json.loads(line) for line in server.log.splitlines())


def test_three_replicas_restart_and_reload_behind_nginx_with_no_failure(tmp_path, own_models):
    ports = {default: free_port() for default in (8080, 8001, 8002, 8003)}
    site = (ROOT / "deploy/nginx.conf").read_text()
    for default, port in ports.items():
        site = site.replace(f":{default}", f":{port}", 1)
    url = f"http://127.0.0.1:{ports.pop(8080)}"

    with ExitStack() as stack:

        def start(port):
            return stack.enter_context(Server(port=port, models=own_models, drain_seconds=1))

        replicas = [start(port) for port in ports.values()]
        stack.enter_context(nginx(tmp_path, site))
        wrk = stack.enter_context(subprocess.Popen(load(url, 120, tmp_path), stdout=subprocess.PIPE, text=True))
        stack.callback(wrk.kill)
        time.sleep(1)
        for index, old in enumerate(replicas):
            assert old.stop() == 0
            replicas[index] = start(old.port)
            time.sleep(2)  # nginx's fail_timeout, which it counts in whole seconds
        shutil.copytree(BUNDLED / LEVEL / "random-forest", own_models / LEVEL / "abilstm")
        for replica in replicas:
            replica.process.send_signal(signal.SIGHUP)
            until(lambda replica=replica: "Reloaded" in replica.log)
            assert f'route="/predict/{LEVEL}",status="200"' in replica.http.get("/metrics").text
        wrk.send_signal(signal.SIGINT)
        report = wrk.communicate()[0]
    print(report)
    assert int(report.split(" requests in")[0].split()[-1]) > 1000
    assert "Non-2xx" not in report
    assert "Socket errors" not in report
