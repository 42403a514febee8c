"""The fixture is frozen: it stands for what users have stored."""

import json
from pathlib import Path

import pytest

from tests.support import DIET, LEVEL, MAN
from weighpoint import Predictor

STORED = Path(__file__).with_name("format-2")


@pytest.mark.parametrize("task", [LEVEL, DIET, "obesity-forecast"])
def test_it_gives_the_probabilities_that_it_gave(task):
    card = json.loads((STORED / task / "stored/card.json").read_text())
    assert card["format_version"] == 2
    replies = Predictor(STORED).predict_many(task, [each["answers"] for each in card["references"]], "stored")
    for reply, reference in zip(replies, card["references"], strict=True):
        assert list(reply.probabilities.values()) == pytest.approx(reference["probabilities"], abs=1e-5)


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_level_model_still_needs_the_sex_that_it_was_always_given(folder):
    [result] = Predictor(STORED.with_name(folder)).predict_many(LEVEL, [MAN | {"Gender": None}], "stored")
    assert [(each["pointer"], each["code"]) for each in result.errors] == [("#/Gender", "required")]
