"""Real server processes, and made-up people."""

import csv
import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil
import pytest
from hypothesis import strategies as st

from weighpoint.tasks import TASKS

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
LEVEL, DIET, RISK = "obesity-level", "diet-adherence", "obesity-risk"
PEOPLE = {name: dict(next(iter(task.examples.values()))) for name, task in TASKS.items()}
MAN, PATIENT, YOUNG = PEOPLE[LEVEL], PEOPLE[DIET], PEOPLE[RISK]


# Prints a command's seconds and peak KiB. It is a small parent, since a child's peak starts at its parent's size.
WATCH = (
    "import resource, subprocess, sys, time; start = time.perf_counter(); subprocess.check_call(sys.argv[1:]); "
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just(10**400),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


def environment(**settings):
    return os.environ | {f"WEIGHPOINT_{name.upper()}": str(value) for name, value in settings.items()}


def run(*command, **options):
    command = [BIN / command[0] if (BIN / command[0]).exists() else command[0], *command[1:]]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def as_csv(people, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(people[0]), **dialect)
    writer.writeheader()
    writer.writerows(people)
    return text.getvalue()


def as_fhir(answers):
    kinds, items = {bool: "valueBoolean", int: "valueInteger", float: "valueDecimal", str: "valueString"}, []
    for name, value in answers.items():
        if isinstance(value, list):
            items += [{"linkId": name, "item": as_fhir(entry)["item"]} for entry in value]
        else:
            items.append({"linkId": name, "answer": [{kinds[type(value)]: value}]})
    return {"resourceType": "QuestionnaireResponse", "status": "completed", "item": items}


class Server:
    def __init__(self, *arguments, command=(BIN / "weighpoint",), ready=True, **settings):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 - closed on exit
        variables = environment(**{"port": 0, "drain_seconds": 0, **settings})
        self.process = subprocess.Popen(
            [*command, "serve", *map(str, arguments)], env=variables, stdout=self._log, stderr=self._log, cwd="/"
        )
        until(lambda: "Serving on" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = int(re.search(r'Serving on .*:(\d+)"', self.log)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        assert self.http.get("/health/ready").status_code == 200 or not ready

    @property
    def log(self):
        return Path(self._log.name).read_text()

    @property
    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    @property
    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) * 1024 / 1e6

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=30)

    def predict(self, task, answers, **query):
        return self.http.post(f"/predict/{task}", json=answers, params=query)

    def batch(self, task, items, **query):
        return self.http.post(f"/predict/{task}/batch", json={"items": items}, params=query)

    def stop(self):
        self.http.close()
        self.process.terminate()
        return self.process.wait(40)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self._log.close()
