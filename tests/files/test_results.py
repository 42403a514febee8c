import re
from datetime import date
from types import SimpleNamespace
from typing import Literal

import pytest
from pydantic import create_model

from tests.files.support import DIETER
from tests.support import DIET, MAN, ROOT, as_csv
from weighpoint.files.results import ResultColumns
from weighpoint.tasks import TASKS
from weighpoint.tasks.flattening import flatten
from weighpoint.tasks.reply import Reply, Result


def test_a_childs_row_has_the_whole_reply(score, predictor):
    child = MAN | {"Age": 15}
    adult, row = score(as_csv([MAN, child]))
    reply = predictor.predict("obesity-level", child)
    assert (float(row["bmi"]), float(row["bmi_for_age_z"])) == (reply.bmi, reply.bmi_for_age.z)
    assert (row["model_name"], row["model_version"]) == (reply.model.name, reply.model.version)
    assert (row["bmi_for_age_category"], adult["bmi_for_age_category"]) == ("obesity", "")


def test_cautions_are_given_by_code_and_in_words(score):
    meals = dict.fromkeys(["breakfast_time", "lunch_time", "dinner_time"], "skipped")
    [row] = score(as_csv([DIETER | meals | {"referral_reason": "weight_gain"}]), DIET)
    assert row["cautions"] == "skips_all_meals gain_with_obesity"
    assert row["cautions_severity"] == "urgent advice"
    assert "talk to a doctor" in row["cautions_detail"]
    assert row["unanswered"].startswith("education job ")


def test_a_refused_row_has_its_cautions(score):
    [row] = score(as_csv([DIETER | {"weight_kg": 35}]), DIET)
    assert (row["prediction"], "not advised" in row["error"]) == ("", True)
    assert (row["cautions"].split()[0], row["cautions_severity"].split()[0]) == ("severe_thinness", "urgent")


class Span(Result):
    low: float | None
    until: date | None = None


class Plan(Result):
    first: Span


class NewReply(Reply):
    visits: int
    urgent: bool
    advice: Literal["wait", "go"] | None
    plan: Plan | None
    places: list[int]
    spans: list[Span]


def test_a_new_tasks_reply_gives_its_own_columns():
    added = ResultColumns(SimpleNamespace(labels=["a"], reply=NewReply))
    shared = {"prediction": "a", "probabilities": {"a": 1}, "model": {"name": "m", "version": "1", "trained_on": "x"}}
    span = {"low": 0, "until": "2026-03-01"}
    own = {"visits": 0, "urgent": False, "advice": "go", "places": [0, 3], "spans": [{"low": 1.5}, span]}
    columns = added.of([NewReply(**shared, **own, plan=plan) for plan in ({"first": span}, None)])
    assert list(columns)[:4] == ["prediction", "probability_a", "urgent", "error"]
    assert [(name, added.types[name], *cells) for name, cells in columns.items()][-7:] == [
        ("visits", int, 0, 0),
        ("advice", str, "go", "go"),
        ("plan_first_low", float, 0, None),
        ("plan_first_until", date, date(2026, 3, 1), None),
        ("places", str, "0 3", "0 3"),
        ("spans_low", str, "1.5 0.0", "1.5 0.0"),
        ("spans_until", str, "null 2026-03-01", "null 2026-03-01"),
    ]


@pytest.mark.parametrize("kind", [dict[str, float], int | str, list[list[int]], bytes])
def test_a_field_that_cannot_be_flattened_is_not_lost_in_silence(kind):
    with pytest.raises(TypeError, match=r"Odd\.by_week"):
        flatten(create_model("Odd", __base__=Reply, by_week=kind))


@pytest.mark.parametrize("task", TASKS)
def test_the_docs_list_the_columns(task):
    rows = re.findall(rf"^\| (?:All|`{task}`) \|(.*)", (ROOT / "docs/files.md").read_text(), re.MULTILINE)
    headings = list(ResultColumns(TASKS[task]).types)
    assert re.findall(r"`(\w+)`", "".join(rows)) == headings[headings.index("error") + 1 :]
