import json
import shutil
import subprocess
import sys

import pytest

from tests.support import LEVEL, MAN, ROOT, Server, environment, program, run


def test_the_manifests_are_valid():
    manifests = sorted((ROOT / "deploy/kubernetes").glob("*.yaml"))
    finished = run("kubernetes-validate", "--strict", *manifests)
    assert finished.returncode == 0, finished.stdout
    assert len(manifests) == 4


def test_compose_is_valid_and_publishes_on_loopback_alone():
    command = [program("docker-compose"), "--profile", "*", "config", "--format", "json"]
    services = json.loads(run(*command, cwd=ROOT, env=environment(api_keys="k"), check=True).stdout)["services"]
    assert services.keys() == {"weighpoint", "train", "prometheus"}
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    assert services["weighpoint"]["environment"]["WEIGHPOINT_API_KEYS"] == "k"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_plain_install_serves_without_training_libraries(tmp_path, source):
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT, check=True)
        [package] = tmp_path.glob("*.whl")
    else:
        program("git")
        if not (ROOT / ".git").exists():
            pytest.skip("needs a git checkout")
        package = f"git+{ROOT.as_uri()}"
    python = tmp_path / "env/bin/python"
    run("uv", "venv", "--python", sys.executable, tmp_path / "env", check=True)
    run("uv", "pip", "install", "--python", python, "-c", ROOT / "requirements/serve.txt", package, check=True)
    installed = run("uv", "pip", "freeze", "--python", python).stdout
    assert not any(name in installed for name in ("tensorflow", "scikit-learn", "pandas"))
    with Server(command=[python.with_name("weighpoint")]) as server:
        assert server.predict(LEVEL, MAN).json()["model"]["name"] == "abilstm"
        assert server.http.get("/").status_code == 200
        assert server.megabytes < 150
    training = subprocess.run(
        [python.with_name("weighpoint-train"), "fit", LEVEL, "--out", tmp_path], capture_output=True
    )
    assert b"[train]" in training.stderr
    shutil.rmtree(tmp_path / "env")


def test_the_server_does_not_import_the_file_readers():
    code = (
        "import sys, weighpoint.cli, weighpoint.server.process; print({'python_calamine', 'chardet'} & {*sys.modules})"
    )
    assert run("python", "-c", code).stdout == "set()\n"
