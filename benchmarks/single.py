"""Every kind of single request, on one core."""

import json

import pandas as pd

from benchmarks.harness import serving, wrk
from benchmarks.people import people
from tests.support import as_fhir
from weighpoint import Predictor
from weighpoint.tasks import TASKS


def _cases():
    for task, models in Predictor().models.items():
        forms = list(people(TASKS[task], 2000))
        for name in models:
            yield f"{task}, {name}", f"/predict/{task}?model={name}", forms, {}
        yield f"{task}, explained", f"/predict/{task}?explain=true", forms, {}
        yield f"{task}, FHIR", f"/fhir/{task}/$assess", list(map(as_fhir, forms)), {}
    level, path = TASKS["obesity-level"], "/predict/obesity-level"
    adults = list(people(level, 2000))
    yield "obesity-level, children", path, list(people(level, 2000, ages=(5, 17))), {}
    yield "obesity-level, lower case", path, [json.loads(json.dumps(form).lower()) for form in adults], {}
    yield "obesity-level, invalid", path, [form | {"Age": 200} for form in adults], {"status": 422, "word": "errors"}
    yield "obesity-level, chunked", path, adults, {"framing": "chunked"}
    yield "obesity-level, through FastAPI", f"{path}?explain=false", adults, {}


def requests():
    rows = []
    with serving() as server:
        for name, path, bodies, options in _cases():
            alone, crowded = (wrk(server.url + path, bodies, connections, 2, **options) for connections in (1, 64))
            rows.append(
                {
                    "request": name,
                    "requests/s, 64 connections": round(crowded["rate"], -1),
                    "median ms, 1 connection": round(alone["median"], 2),
                }
            )
    return pd.DataFrame(rows)
