"""Many rows at once: from Python, over HTTP, and in files."""

import gzip
import io
import json
import random
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

from benchmarks.harness import LOAD_CORE, SERVER_CORE, WEIGHPOINT, on_core, pinned, seconds, serving
from benchmarks.people import in_us_units, people
from tests.support import WATCH, as_csv
from weighpoint import Predictor
from weighpoint.tasks import TASKS

LEVEL, DIET, PROGRESS = TASKS["obesity-level"], TASKS["diet-adherence"], TASKS["diet-progress"]


def _score(task, content, repeats, *options, cores=SERVER_CORE):
    """The whole command's seconds, and the peak megabytes of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "in")).write_bytes(content)
        score = [WEIGHPOINT, "score", task.name, source, "-o", Path(folder, "out.csv"), *options]
        command = pinned(cores, sys.executable, "-c", WATCH, *score)
        runs = [subprocess.check_output(command, stderr=subprocess.DEVNULL).split() for _ in range(repeats)]
    return statistics.median(float(took) for took, _ in runs), max(int(peak) for _, peak in runs) * 1024 / 1e6


def _rates(task, count, predictor, url):
    distinct = list(people(task, min(count, 50_000)))
    rows, repeats = list(islice(cycle(distinct), count)), 5 if count <= 10_000 else 1
    model = predictor.model(task.name)
    features = model.encode(list(map(task.form.read, distinct)))
    with on_core(SERVER_CORE):
        rates = {"bare onnxruntime": len(features) / seconds(lambda: model.graph.run(features), 5)}
        rates["predict_many"] = count / seconds(lambda: predictor.predict_many(task.name, rows), repeats)
        frame = pd.DataFrame(rows)
        rates["predict_frame"] = count / seconds(lambda: predictor.predict_frame(task.name, frame), repeats)
    if count <= 10_000:
        body = json.dumps({"items": rows})
        with httpx.Client(trust_env=False, timeout=60) as http, on_core(LOAD_CORE):
            rates["batch route"] = count / seconds(
                lambda: http.post(f"{url}/predict/{task.name}/batch", content=body).raise_for_status(), repeats
            )
    saved = "\n".join(map(json.dumps, rows)) if task is PROGRESS else as_csv(rows)  # a cell of CSV holds no list
    took, peak = _score(task, saved.encode(), repeats)
    rates["score"] = count / took
    return {
        "task": task.name,
        "rows": count,
        **{way: int(round(rate, -2)) for way, rate in rates.items()},
        "score MB": round(peak),
    }


def rates():
    """Rows a second."""
    # A batch holds fewer forms when each has 30 weigh-ins.
    sizes = [(task, 4000 if task is PROGRESS else 10_000) for task in TASKS.values()] + [(LEVEL, 1_000_000)]
    with serving() as server:
        return pd.DataFrame(_rates(task, count, Predictor(), server.url) for task, count in sizes)


def _log(count, each):
    """The weigh-ins of many people, in order of date, as an app's database has them."""
    draw = np.random.default_rng(0)
    days = draw.integers(0, 150, (count, each))
    start, pace = draw.uniform(70, 130, (count, 1)), draw.normal(0.03, 0.03, (count, 1))
    kilograms = start - pace * days + draw.normal(0, 0.5, days.shape)
    log = {
        "user_id": np.arange(count).repeat(each),
        "date": np.datetime64("2026-01-01") + days.ravel(),
        "weight_kg": kilograms.ravel().round(1),
    }
    return pd.DataFrame(log).sort_values("date").to_csv(index=False).encode()


def workers(rows=500_000, dieters=200_000, each=50):
    """`score` on a long table and on a long log, with one worker on one core and with two on two."""
    table = as_csv(list(islice(cycle(people(LEVEL, min(rows, 50_000))), rows))).encode()
    jobs = [(LEVEL, rows, table, []), (PROGRESS, dieters * each, _log(dieters, each), ["--id", "user_id"])]
    results = []
    for task, count, content, options in jobs:
        for number, cores in enumerate([SERVER_CORE, f"{SERVER_CORE},{LOAD_CORE}"], 1):
            took, peak = _score(task, content, 1, *options, "--workers", number, cores=cores)
            rate = int(round(count / took, -2))
            results.append({"task": task.name, "rows": count, "workers": number, "rows/s": rate, "MB": round(peak)})
    return pd.DataFrame(results)


def files():
    """`score` on files as people save them."""
    adults, draw = list(people(LEVEL, 10_000, seed=1)), random.Random(1)
    named = [{"id": f"A-{number}", "name": "José", "date": "2026-01-02"} | row for number, row in enumerate(adults)]
    gappy = [
        row | {name: "" for name in row if name not in DIET.form.required() and draw.random() < 0.4}
        for row in people(DIET, 10_000, seed=1)
    ]
    workbook = io.BytesIO()
    pd.DataFrame(adults).to_excel(workbook, index=False)
    kinds = {
        "CSV of one row": (LEVEL, as_csv(adults[:1]).encode()),
        "CSV": (LEVEL, as_csv(adults).encode()),
        "CSV in lower case": (LEVEL, as_csv(adults).lower().encode()),
        "CSV with semicolons and decimal commas": (LEVEL, as_csv(adults, delimiter=";").replace(".", ",").encode()),
        "CSV with ids, accented names and dates": (LEVEL, as_csv(named).encode()),
        "CSV for diet-adherence, 40% of optional cells blank": (DIET, as_csv(gappy).encode()),
        "CSV in feet, inches and pounds": (LEVEL, as_csv(list(map(in_us_units, adults))).encode()),
        "CSV, gzipped": (LEVEL, gzip.compress(as_csv(adults).encode())),
        "Parquet": (LEVEL, pd.DataFrame(adults).to_parquet()),
        "JSON Lines": (LEVEL, "\n".join(map(json.dumps, adults)).encode()),
        "Excel": (LEVEL, workbook.getvalue()),
    }
    return pd.DataFrame({"file": kind, "seconds": round(_score(*given, 5)[0], 2)} for kind, given in kinds.items())
