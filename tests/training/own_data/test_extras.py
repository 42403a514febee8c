import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from tests.support import DIET, PATIENT
from tests.training.own_data.made_up import patients
from weighpoint import InvalidAnswers, Predictor, WeighpointError
from weighpoint.forms.extras import Extra
from weighpoint_training.own_data.extras import bounded, declare

FIT = f"fit {DIET} --model logistic --out models"


@pytest.mark.parametrize(
    ("cells", "kind", "options"),
    [
        (["6.1", "5,9", "", "NA", 7], "number", []),
        (["6.1", "5.9", "<4"], "number", []),
        (["0", "1"] * 99 + ["2"], "number", []),
        (["Yes", "no", "", True, 0], "flag", []),
        (["yes", "no"] * 20 + ["yse"], "flag", []),
        (["yes", "no", "stopped"] * 5, "choice", ["no", "stopped", "yes"]),
        (["North", "north ", "North", "South", None] * 5, "choice", ["North", "South"]),
        (["North", "South"] * 5 + ["see Mrs Smith"], "choice", ["North", "South"]),
    ],
)
def test_a_columns_kind_is_that_of_most_of_its_cells(cells, kind, options):
    extra = declare("x", cells, range(len(cells)))
    assert (extra.kind, extra.options) == (kind, options)


@pytest.mark.parametrize(
    ("cells", "cause"), [(["", "1", "1"], "predicts nothing"), ([f"2025-01-{day}" for day in range(30)], "categories")]
)
def test_a_column_that_cannot_be_an_extra_is_refused(cells, cause):
    with pytest.raises(WeighpointError, match=cause):
        declare("x", cells, range(len(cells)))


def test_a_word_of_one_person_is_no_category_however_often_they_came():
    cells, people = ["North", "South"] * 5 + ["see Mrs Smith"] * 9, [*range(10), *[10] * 9]
    assert declare("x", cells, people).options == ["North", "South"]


def bounds(values):
    extra = bounded(Extra(name="x", kind="number"), values, range(len(values)))
    return extra.minimum, extra.maximum


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.normal(2, 5, 3000),
        lambda random: random.lognormal(1, 1.2, 3000),
        lambda random: random.exponential(4000, 3000),
        lambda random: random.poisson(0.1, 3000),
        lambda random: random.exponential(30, 3000) * (random.random(3000) < 0.15),
        lambda random: random.integers(1, 6, 3000),
    ],
)
def test_skewed_and_mostly_zero_columns_raise_no_false_alarm(draw):
    values = draw(np.random.default_rng(0))
    low, high = bounds(values)
    assert low < values.min() < values.max() < high


def test_a_wild_value_is_listed_by_line_and_stretches_nothing(train):
    people = patients(200)
    people.loc[7, "HbA1c"] = 999
    finished = train(f"{FIT} --extra HbA1c", people)
    assert (finished.status, "line 9: HbA1c: Is far from" in finished.said) == (2, True)
    assert bounds(people["HbA1c"]) == pytest.approx((-1, 13), abs=1)


def measured():
    return json.loads(Path(f"models/{DIET}/logistic/metrics.json").read_text())


def with_a_loss(count):
    random = np.random.default_rng(3)
    lost = random.normal(2, 2, count).round(3)
    return patients(count).assign(lost=lost, adherent=random.random(count) < expit(0.8 * lost - 2.5))


@pytest.mark.parametrize("wild", [9999, 18])
def test_a_few_wild_values_do_not_spoil_a_fit(train, wild):
    """The first is out of bounds, and the second only just within them."""
    people = with_a_loss(600)
    people.loc[::33, "lost"] = wild
    assert train(f"{FIT} --extra lost --skip-bad-rows", people).status == 0
    assert measured()["models"]["logistic"]["measures"]["AUC"]["value"] > 0.76


def chance(extra):
    return Predictor("models").predict(DIET, PATIENT | {"extra": extra}).probabilities["adherent"]


def test_an_extra_that_nearly_everyone_had_is_needed(train):
    people = with_a_loss(300)
    people.loc[:5, "lost"] = None
    assert "must give: lost" in train(f"{FIT} --extra lost", people).said
    assert Predictor("models").model(DIET).card.needs == ["lost"]
    for extra in (None, {}, {"lost": None}):
        with pytest.raises(InvalidAnswers) as refused:
            chance(extra)
        assert [(each["pointer"], each["code"]) for each in refused.value.errors] == [("#/extra/lost", "required")]
    with pytest.raises(WeighpointError, match="lost"):
        Predictor("models").predict_frame(DIET, people.rename(columns={"lost": "loss"}))
    assert Predictor("models").predict_frame(DIET, people)["prediction"].notna().sum() == 294


def test_where_blanks_were_common_the_model_learns_what_they_mean(train):
    people = with_a_loss(800)
    stopped = people.index % 4 == 0
    people.loc[stopped, "lost"], people.loc[stopped, "adherent"] = None, people.index[stopped] % 100 == 0
    train(f"{FIT} --extra lost", people)
    assert Predictor("models").model(DIET).card.needs == []
    assert chance({}) == pytest.approx(0.04, abs=0.03)
    assert chance({"lost": 2}) > 0.2
    assert measured()["blanks"]["lost"] == 200
    low, high, blank = measured()["models"]["logistic"]["effects"]["lost"].values()
    assert max(low, blank) < 0.15 < 0.5 < high
    assert "lost 200 (25%)" in Path(f"models/{DIET}/logistic/report.md").read_text()


def test_nobodys_extreme_answer_can_be_read_from_a_card(train):
    people, written = with_a_loss(200), []
    heaviest, oldest = people["lost"].idxmax(), people["age"].idxmax()
    for more in (1, 3):
        people.loc[heaviest, "lost"] += more
        people.loc[oldest, "age"] += 5 * more
        train(f"{FIT} --extra lost", people)
        card = Predictor("models").model(DIET).card
        written.append((card.ranges, card.extras, card.covers))
    assert written[0] == written[1]
    assert card.ranges["lost"][1] < people["lost"].nlargest(2).min()
