import pickle

import pytest

from tests.support import DIET, LEVEL, MAN, PEOPLE
from weighpoint import InvalidAnswers
from weighpoint.tasks import cautions, growth

FORECAST = "obesity-forecast"
THIN = ["severe_thinness", "underweight"]
GIRL = {"sex": "female", "age": 16, "height": 165, "weight": 35}


def codes(result):
    return [caution.code for caution in result.cautions]


@pytest.mark.parametrize("task", [LEVEL, FORECAST, DIET])
@pytest.mark.parametrize(
    ("bmi", "expected"),
    [(12, THIN), (15.9, THIN), (16, ["underweight"]), (18.5, []), (34.9, []), (35, ["severe_obesity"])],
)
def test_an_adults_body_gives_the_same_cautions_on_every_form(predictor, task, bmi, expected):
    body = {"sex": "male", "age": 40, "height": 2, "weight": 4 * bmi}
    [result] = predictor.predict_many(task, [body | ({"referral_reason": "fitness"} if task == DIET else {})])
    assert codes(result) == expected


@pytest.mark.parametrize(
    ("z", "expected"), [(-3.1, THIN), (-2.9, ["underweight"]), (-1.9, []), (1.9, []), (2.1, ["child_obesity"])]
)
@pytest.mark.parametrize("age", [5, 10, 17])
def test_a_childs_go_by_the_growth_chart(predictor, age, z, expected):
    height, weight = growth.typical_body("male", age, z)
    assert codes(predictor.predict(LEVEL, {"sex": "male", "age": age, "height": height, "weight": weight})) == expected


def test_the_chosen_cut_offs_apply(predictor):
    man = MAN | {"Height": 2, "Weight": 132}
    assert [codes(predictor.predict(LEVEL, man | {"cut_offs": each})) for each in ("who", "asian")] == [
        [],
        ["severe_obesity"],
    ]


@pytest.mark.parametrize(
    ("task", "answers", "code", "expected"),
    [
        (DIET, {"referral_reason": "weight_loss"}, "unsafe_aim", [*THIN, "child_dieting"]),
        (FORECAST, {}, "not_covered", THIN),
        (LEVEL, {"pregnant": True}, "not_covered", THIN),
        (LEVEL, {"sex": None}, "required", THIN),
        (LEVEL, {"CALC": "x"}, "invalid", THIN),
        (LEVEL, {"weight": 3.5}, "invalid", []),
        (LEVEL, {"age": 4, "height": 100, "weight": 11}, "not_covered", []),
    ],
)
def test_a_refusal_carries_the_cautions_of_the_body(server, predictor, task, answers, code, expected):
    with pytest.raises(InvalidAnswers) as raised:
        predictor.predict(task, GIRL | answers)
    assert (raised.value.errors[0]["code"], codes(pickle.loads(pickle.dumps(raised.value)))) == (code, expected)
    problem, [item] = (
        server.predict(task, GIRL | answers).json(),
        server.batch(task, [GIRL | answers]).json()["results"],
    )
    assert problem.get("cautions", []) == item.get("cautions", []) == [dict(each) for each in raised.value.cautions]
    assert "dangerously" not in str(raised.value)


def test_a_models_own_refusal_carries_them_too(predictor):
    [result] = predictor.predict_many(DIET, [GIRL | {"referral_reason": "weight_gain"}], "nhanes")
    assert (result.errors[0]["code"], codes(result), result.cautions[0].severity) == ("not_covered", THIN, "urgent")


@pytest.mark.parametrize("task", PEOPLE)
def test_pregnancy_is_not_covered(predictor, task):
    silent, no, yes = predictor.predict_many(task, [PEOPLE[task] | {"pregnant": each} for each in (None, "no", True)])
    [error] = yes.errors
    assert (no, error["pointer"], error["code"]) == (silent, "#/pregnant", "not_covered")
    assert "midwife" in error["detail"]


def test_each_says_what_to_do_in_a_persons_words():
    defined = [each for each in vars(cautions).values() if isinstance(each, cautions.Caution)]
    assert len({each.code for each in defined}) == len(defined) > 10
    assert all("doctor" in each.detail and "_" not in each.detail for each in defined)
