"""What every bundled card must say, and that its recipe still gives it."""

import json
import re

import pytest

from tests.support import LEVEL, RISK, run
from weighpoint import Predictor
from weighpoint.models.folders import BUNDLED

MODELS = sorted(path.parts[-3:-1] for path in BUNDLED.glob("*/[!.]*/card.json"))


@pytest.mark.parametrize(("task", "name"), MODELS)
def test_a_card_is_current_and_speaks_to_people(predictor, task, name):
    assert json.loads((BUNDLED / task / name / "card.json").read_text())["format_version"] == 3
    card = predictor.model(task, name).card
    assert card.trained is not None
    assert (card.base_rate is not None) == (len(card.labels) == 2)
    assert all(metric.interval for metric in card.metrics)
    for sentence in (card.summary, card.outcome, card.covers):
        assert re.fullmatch(r"[A-Z][^_`]+\.", sentence)


@pytest.mark.usefixtures("public_data")
@pytest.mark.parametrize(("task", "model"), [(LEVEL, "abilstm"), (RISK, "self-view")])
def test_a_bundled_model_can_be_trained_again(predictor, tmp_path, task, model):
    finished = run("weighpoint-train", "fit", task, "--model", model, "--out", tmp_path)
    assert finished.returncode == 0, finished.stderr
    again, bundled = Predictor(tmp_path).model(task, model).card, predictor.model(task, model).card
    assert again.metrics[0].value == pytest.approx(bundled.metrics[0].value, abs=0.01)
    assert (again.needs, again.features, again.outcome) == (bundled.needs, bundled.features, bundled.outcome)
