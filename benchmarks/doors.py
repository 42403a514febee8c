"""Each of Weighpoint's own doors, on one core: many rows at once, and every kind of single request."""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import httpx
import pandas as pd

from benchmarks.harness import LOAD_CORE, SERVER_CORE, WEIGHPOINT, pinned, running, wrk
from benchmarks.people import people
from tests.support import PEAK, as_fhir
from weighpoint import Predictor
from weighpoint.tasks import TASKS

LEVEL = TASKS["obesity-level"]


def serving():
    return running([WEIGHPOINT, "serve", "--port", "{port}"], "/predict/obesity-level", dict(LEVEL.baseline))


def seconds(work, repeats):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(repeats))


def _bulk(task, count, predictor, url, folder):
    distinct = list(people(task, min(count, 50_000)))
    rows, repeats = list(islice(cycle(distinct), count)), 5 if count <= 10_000 else 1
    model = predictor.model(task.name)
    features = task.form.features(list(map(model.read, distinct)))
    rates = {"bare onnxruntime": len(features) / seconds(lambda: model.graph.run(features), 5)}
    rates["predict_many"] = count / seconds(lambda: predictor.predict_many(task.name, rows), repeats)
    if count <= 10_000:
        body = json.dumps({"items": rows})
        with httpx.Client(trust_env=False, timeout=60) as http:
            os.sched_setaffinity(0, {LOAD_CORE})
            rates["batch route"] = count / seconds(
                lambda: http.post(f"{url}/predict/{task.name}/batch", content=body).raise_for_status(), repeats
            )
            os.sched_setaffinity(0, {SERVER_CORE})

    def scoring(rows):
        with (folder / "in.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        command = pinned(
            SERVER_CORE,
            sys.executable,
            "-c",
            PEAK,
            WEIGHPOINT,
            "score",
            task.name,
            folder / "in.csv",
            "-o",
            folder / "out.csv",
        )
        peaks = []
        took = seconds(lambda: peaks.append(int(subprocess.check_output(command, stderr=subprocess.DEVNULL))), repeats)
        return took, max(peaks) * 1024 / 1e6

    (start_up, _), (took, peak) = scoring(rows[:1]), scoring(rows)
    rates |= {"score": count / took, "score, less start-up": count / (took - start_up)}
    return {
        "task": task.name,
        "rows": count,
        **{door: int(round(rate, -2)) for door, rate in rates.items()},
        "score MB": round(peak),
    }


def bulk():
    """Rows a second."""
    sizes = [(task, 10_000) for task in TASKS.values()] + [(LEVEL, 1_000_000)]
    cores = os.sched_getaffinity(0)
    with serving() as server, tempfile.TemporaryDirectory() as folder:
        os.sched_setaffinity(0, {SERVER_CORE})
        table = pd.DataFrame(_bulk(task, count, Predictor(), server.url, Path(folder)) for task, count in sizes)
    os.sched_setaffinity(0, cores)
    return table


def requests():
    cases = {}
    for task, models in Predictor().models.items():
        forms = list(people(TASKS[task], 2000))
        cases |= {f"{task}, {name}": (f"/predict/{task}?model={name}", forms) for name in models}
        cases[f"{task}, explained"] = (f"/predict/{task}?explain=true", forms)
        cases[f"{task}, FHIR"] = (f"/fhir/{task}/$assess", list(map(as_fhir, forms)))
    path, adults = "/predict/obesity-level", list(people(LEVEL, 2000))
    cases["obesity-level, children"] = (path, list(people(LEVEL, 2000, ages=(5, 17))))
    cases["obesity-level, lower case"] = (path, [json.loads(json.dumps(form).lower()) for form in adults])
    cases["obesity-level, invalid"] = (path, [form | {"Age": 200} for form in adults], 422, "errors")
    rows = []
    with serving() as server:
        for name, (path, bodies, *expected) in cases.items():
            alone, crowded = (wrk(server.url + path, bodies, connections, 2, *expected) for connections in (1, 64))
            rows.append(
                {
                    "request": name,
                    "requests/s, 64 connections": round(crowded["rate"], -1),
                    "median ms, 1 connection": round(alone["median"], 2),
                }
            )
    return pd.DataFrame(rows)
