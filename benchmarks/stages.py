"""Where a request's time goes, at 64 connections."""

import json
import sys
import time
from collections import deque

import pandas as pd

from benchmarks.harness import WEIGHPOINT, running, seconds, serving, wrk
from benchmarks.people import people
from weighpoint import Predictor
from weighpoint.predictor import chunks

PATH = "/predict/obesity-level"


def _served(starting, forms, path=PATH):
    """Processor time, not the rate, since wrk cannot keep the quickest server busy."""
    with starting as server:
        wrk(server.url + path, forms, 16, 1)  # warm up
        before = sum(server.process.cpu_times()[:2])
        requests = wrk(server.url + path, forms, 64, 4)["requests"]
        return (sum(server.process.cpu_times()[:2]) - before) / requests


def stages():
    model = Predictor().model("obesity-level")
    forms = list(people(model.task, 6400))

    def each(step, runs):
        return seconds(lambda: deque(map(step, runs), 0), 9) / len(forms)

    bodies = list(chunks((json.dumps(form).encode() for form in forms), 64))
    read, as_json = model.task.form.read, model.task.reply.__pydantic_serializer__.to_json
    answers = [list(map(read, run)) for run in bodies]
    features = each(model.encode, answers)
    graph = each(model.graph.run, list(map(model.encode, answers)))
    replies = each(lambda run: list(map(as_json, model.answer(run))), answers) - features - graph
    floor = running([sys.executable, "sockets_only.py"], PATH, forms[0])
    times = {
        "The event loop and the socket's read and write": _served(floor, forms),
        "Parsing and checking the form": each(lambda run: list(map(read, run)), bodies),
        "Features": features,
        "The ONNX graph": graph,
        "Making and encoding the reply": replies,
    }
    whole = _served(serving(), forms)
    times |= {"The rest: HTTP parsing, limits and metrics": whole - sum(times.values()), "All": whole}
    return _table(times)


def _table(times):
    return pd.DataFrame({"stage": list(times), "µs a request": [round(1e6 * took, 1) for took in times.values()]})


def _under_uvicorn(app, path, form):
    return running([WEIGHPOINT.with_name("uvicorn"), app, "--port", "{port}", "--no-access-log"], path, form)


def slow_paths():
    """Whole costs, to set beside each other."""
    level = Predictor().select("obesity-level")
    forms, mounted = list(people(level.task, 1000)), f"/weighpoint{PATH}"
    alone, explained = (
        seconds(lambda explain=explain: [level.run([form], explain) for form in forms], 3) / len(forms)
        for explain in (False, True)
    )
    graph, in_graph = level.default.graph, []

    def timed(*arguments, run=graph.run_for):
        started, outputs = time.perf_counter(), run(*arguments)
        in_graph.append(time.perf_counter() - started)
        return outputs

    graph.run_for = timed
    for form in forms:
        level.run([form], explain=True)
    return _table(
        {
            "An empty FastAPI route under uvicorn": _served(_under_uvicorn("empty_route:app", PATH, forms[0]), forms),
            "Weighpoint, mounted": _served(_under_uvicorn("mounted:app", mounted, forms[0]), forms, mounted),
            "One prediction on its own, in process": alone,
            "The same, explained": explained,
            "Of that, the graph": sum(in_graph) / len(forms),
            "Explained, over HTTP": _served(serving(), forms, f"{PATH}?explain=true"),
        }
    )
