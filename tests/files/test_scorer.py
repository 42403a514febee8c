import csv
import io
import json
import shutil

import pytest

from tests.files.support import DIETER, first_chunk
from tests.support import DIET, RISK, YOUNG, as_csv, run
from weighpoint import WeighpointError
from weighpoint.files.options import TableOptions
from weighpoint.files.wanted import Wanted
from weighpoint.models.folders import BUNDLED
from weighpoint.tasks.diet_adherence import DietAdherenceForm


def test_each_row_goes_to_the_model_that_takes_it(score):
    blank = dict.fromkeys(YOUNG, "")
    people = [YOUNG | {"body_image": ""}, blank | {"Gender": "Male", "Age": 60, "body_image": "overweight"}]
    assert [row["model_name"] for row in score(as_csv(people), RISK)] == ["screen", "self-view"]


def test_a_row_of_units_under_the_header_is_not_ignored(score):
    table = "Gender,Age,Height,Weight\n,years,cm,{}\nMale,31,180,150\n"
    assert [row["bmi"] for row in score(table.format("kg"))] == ["", "46.3"]
    with pytest.raises(WeighpointError, match="gives Weight in pounds"):
        score(table.format("(lbs)"))


def test_a_column_is_required_if_no_model_can_do_without_it(score):
    partial = {name: answer for name, answer in YOUNG.items() if name != "family_history_with_overweight"}
    with pytest.raises(WeighpointError, match="lacks the columns family_history"):
        score(as_csv([partial]), RISK)
    assert score(as_csv([partial | {"body_image": "overweight"}]), RISK)[0]["model_name"] == "self-view"


@pytest.mark.parametrize(
    "content",
    [as_csv([DIETER | {"hba1c": "5.6", "GLP": ""}]), json.dumps(DIETER | {"extra": {"HbA1c": "5.6"}, "GLP": None})],
)
def test_a_models_extras_are_plain_columns(tmp_path, content):
    wanted = Wanted(DietAdherenceForm, DIETER, options=TableOptions({"GLP": "on_GLP1"}), extras=["HbA1c", "on_GLP1"])
    description, chunk = first_chunk(tmp_path, content, wanted)
    assert description.answers(chunk)[0]["extra"] == {"HbA1c": "5.6"}


def test_a_users_own_model_reads_its_extras_from_a_file(tmp_path):
    card = shutil.copytree(BUNDLED / DIET / "nhanes", tmp_path / "models" / DIET / "mine") / "card.json"
    extras = [{"name": "HbA1c/%", "kind": "number", "minimum": 3, "maximum": 20}]
    card.write_text(json.dumps(json.loads(card.read_text()) | {"extras": extras}))
    table = as_csv([DIETER | {"hba1c/%": answer} for answer in ("6,1", "", 61)])
    finished = run("weighpoint", "score", DIET, "-", "--models", tmp_path / "models", "--model", "mine", input=table)
    given, blank, wrong = csv.DictReader(io.StringIO(finished.stdout))
    assert ["HbA1c" in row["unanswered"] for row in (given, blank)] == [False, True]
    assert "from 3 to 20" in wrong["error"]
    assert "1 in hba1c/%, from line 4" in finished.stderr
