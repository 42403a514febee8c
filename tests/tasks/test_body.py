import math

import pytest

from tests.forms.support import codes, errors
from tests.support import DIET, LEVEL, RISK
from weighpoint import InvalidAnswers
from weighpoint.tasks import TASKS, levels

BODIES = {
    LEVEL: lambda kg: {"Gender": "Male", "Age": 40, "Height": 1, "Weight": kg},
    DIET: lambda kg: {"sex": "male", "age": 40, "height_cm": 100, "weight_kg": kg, "referral_reason": "fitness"},
}


@pytest.mark.parametrize("task", BODIES)
@pytest.mark.parametrize(("limit", "outwards"), [(9.95, 0), (100.05, math.inf)])
def test_a_bmi_is_possible_just_when_its_rounded_figure_is(task, limit, outwards):
    def is_taken(kilograms):
        try:
            return TASKS[task].form.read(BODIES[task](kilograms)).bmi == round(kilograms, 1)
        except InvalidAnswers:
            return False

    weights = [math.nextafter(limit, 50), limit, math.nextafter(limit, outwards)]
    possible = [levels.LOWEST_BMI <= round(each, 1) <= levels.HIGHEST_BMI for each in weights]
    assert list(map(is_taken, weights)) == possible
    assert (possible[0], possible[-1]) == (True, False)


NEITHER = ["Other", "Non-binary", "Prefer not to say", "", None]


@pytest.mark.parametrize("model", ["abilstm", "random-forest", "logistic", "knn"])
def test_an_adults_band_needs_no_sex(predictor, model):
    adults = [
        {"Gender": NEITHER[tenths % 5], "Age": 18 + tenths % 100, "Height": 2, "Weight": 0.4 * tenths}
        for tenths in range(100, 1001)
    ]
    replies = predictor.predict_many(LEVEL, adults, model)
    assert [each.prediction for each in replies] == [levels.level_of(tenths / 10) for tenths in range(100, 1001)]


@pytest.mark.parametrize("sex", NEITHER)
@pytest.mark.parametrize(
    ("task", "model", "changes", "why"),
    [
        (LEVEL, None, {"age": 17}, "growth charts"),
        (LEVEL, None, {"age": 19, "cut_offs": "cdc"}, "growth charts"),
        (LEVEL, "self-report", {}, "the model learned"),
        ("obesity-forecast", None, {}, "the model learned"),
        (DIET, None, {"referral_reason": "fitness"}, "the model learned"),
    ],
)
def test_whoever_must_give_a_sex_is_told_why(predictor, sex, task, model, changes, why):
    [result] = predictor.predict_many(task, [{"sex": sex, "age": 40, "height": 170, "weight": 70, **changes}], model)
    [error] = result.errors
    assert (error["pointer"] in ("#/Gender", "#/sex"), error["code"], why in error["detail"]) == (
        True,
        "required",
        True,
    )


@pytest.mark.parametrize(
    ("task", "age", "code"),
    [
        ("obesity-forecast", 16, "not_covered"),
        ("obesity-forecast", "75", "not_covered"),
        (RISK, 15, "not_covered"),
        (LEVEL, 4, "not_covered"),
        (LEVEL, 0, "invalid"),
        (LEVEL, 520, "invalid"),
    ],
)
def test_a_true_age_outside_a_form_is_no_typo(task, age, code):
    assert codes(task, Age=age) == {"Age": code}
    assert errors(task, Age=age)["Age"].keys() >= {"minimum", "maximum"}


@pytest.mark.parametrize("task", [LEVEL, "obesity-forecast", DIET])
def test_the_body_has_one_vocabulary(task):
    form, aim = TASKS[task].form, {"referral_reason": "fitness"} if task == DIET else {}
    survey = form.read({"Gender": "Male", "Age": 40, "Height": 1.8, "Weight": 80, **aim})
    assert form.read({"Sex": "male", "age": 40, "height_cm": 180, "weight_kg": 80, **aim}) == survey
    imperial = {"sex": "male", "age": 40, "height": "5 ft 9 in", **aim}
    assert form.read(imperial | {"weight_kg": 92}).bmi == 30
    with pytest.raises(InvalidAnswers, match="Needs its unit"):
        form.read(imperial | {"Weight": 203})
