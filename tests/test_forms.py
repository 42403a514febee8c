import json
import math
from enum import Enum
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ANYTHING, DIET, LEVEL, MAN, PATIENT, PEOPLE, RISK, YOUNG
from weighpoint import InvalidAnswers
from weighpoint.tasks import TASKS


def errors(task, answers):
    with pytest.raises(InvalidAnswers) as raised:
        TASKS[task].form.read(answers)
    return {error["pointer"]: error["detail"] for error in raised.value.errors}


@pytest.mark.parametrize(
    ("task", "name", "spelling", "standard"),
    [
        (LEVEL, "Gender", " woman ", "Female"),
        (LEVEL, "MTRANS", "public transportation", "Public_Transportation"),
        (LEVEL, "SMOKE", True, "yes"),
        (LEVEL, "SMOKE", 0, "no"),
        (LEVEL, "CALC", "0", "no"),
        (LEVEL, "FCVC", "ALWAYS", 3),
        (LEVEL, "Height", 162.3, 1.623),
        (LEVEL, "Height", "1,62", 1.62),
        (LEVEL, "Weight", "80 kg", 80),
        (LEVEL, "Weight", np.float32(80), 80),
        (LEVEL, "Weight", Fraction(161, 2), 80.5),
        (LEVEL, "NCP", Enum("Meals", {"THREE": 3}, type=int).THREE, 3),
        (DIET, "smokes", "Yes", True),
        (DIET, "smokes", 0, False),
        (DIET, "wake_time", "7:05", "07:05"),
        (DIET, "bed_time", "12:30 AM", "00:30"),
        (DIET, "bed_time", "24:00", "00:00"),
        (DIET, "dinner_time", "20:00:00.000", "20:00"),
        (DIET, "dinner_time", "Skipped", "skipped"),
        (DIET, "eating_out", "unknown", None),
        (DIET, "referral_reason", "high weight", "weight_loss"),
    ],
)
def test_ordinary_spellings(task, name, spelling, standard):
    form = TASKS[task].form
    read = form.read(PEOPLE[task] | {name: spelling})
    assert read[form.position[name]] == standard


def test_names_are_respelled_too():
    respelled = {name.replace("_with_overweight", "").upper() + " ": answer for name, answer in MAN.items()}
    assert TASKS[LEVEL].form.read(respelled) == TASKS[LEVEL].form.read(MAN)
    assert "twice" in errors(LEVEL, MAN | {"age": 50})["#/Age"]
    assert errors(LEVEL, MAN | {"age": 50, "CAEC": "x"}).keys() == {"#/Age", "#/CAEC"}


@pytest.mark.parametrize(
    ("task", "name", "answer", "allowed"),
    [
        (LEVEL, "Age", math.nan, "5 to 120"),
        (LEVEL, "Age", "inf", "5 to 120"),
        (LEVEL, "FCVC", True, "1 to 3"),
        (LEVEL, "FCVC", np.True_, "1 to 3"),
        (LEVEL, "CAEC", "F", "Frequently"),
        (LEVEL, "Height", 18, "90 to 250 cm"),
        (LEVEL, "Height", "180 m", "2.5 m"),
        (LEVEL, "Height", "1.8 cm", "250 cm"),
        (LEVEL, "Weight", 20, "BMI from 10 to 100"),
        (LEVEL, "Weight", "8 0", "8 to 625"),
        (LEVEL, "Gender", 1, "Female, Male"),
        (LEVEL, "CAEC", 1, "Sometimes"),
        (LEVEL, "CAEC", None, "Sometimes"),
        (RISK, "Age", 41, "16 to 40"),
        (DIET, "wake_time", "skipped", "HH:MM"),
        (DIET, "wake_time", "7", "HH:MM"),
        (DIET, "wake_time", "24:01", "HH:MM"),
        (DIET, "years_married", 40, "less than the age"),
    ],
)
def test_a_bad_answer_is_told_what_is_allowed(task, name, answer, allowed):
    [(pointer, detail)] = errors(task, PEOPLE[task] | {name: answer}).items()
    assert pointer == f"#/{name}"
    assert allowed in detail


def test_every_bad_field_is_named_at_once():
    answers = MAN | {"Weight": 20, "CAEC": "x", "a/b": 1}
    del answers["TUE"]
    assert errors(LEVEL, answers).keys() == {"#/Weight", "#/CAEC", "#/TUE", "#/a~1b"}
    assert errors(RISK, YOUNG | {"Weight": 80}).keys() == {"#/Weight"}


@pytest.mark.parametrize(("weight", "possible"), [(9.94, False), (9.96, True), (100.05, True), (100.06, False)])
def test_a_bmi_is_possible_if_it_rounds_to_within_the_limits(predictor, weight, possible):
    [result] = predictor.predict_many(LEVEL, [MAN | {"Height": 1, "Weight": weight}])
    assert hasattr(result, "bmi") == possible


def test_an_interrupt_is_not_taken_for_a_bad_answer():
    class Interrupted:
        def __str__(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        TASKS[LEVEL].form.read(MAN | {"Age": Interrupted()})


def test_the_single_have_no_years_married():
    assert errors(DIET, PATIENT | {"marital_status": "single"}).keys() == {"#/years_married"}


def test_weight_loss_is_refused_by_bmi_for_age_in_childhood():
    thin = {"sex": "female", "age": 30, "height_cm": 140, "weight_kg": 33, "referral_reason": "weight_loss"}
    assert errors(DIET, thin).keys() == {"#/referral_reason"}
    assert TASKS[DIET].form.read(thin | {"age": 10})[:2] == ("female", 10)
    assert errors(DIET, thin | {"age": 10, "weight_kg": 25}).keys() == {"#/referral_reason"}


def test_times_lie_on_a_circle():
    def apart(early, late):
        form = TASKS[DIET].form
        return math.dist(*form.features([form.read(PATIENT | {"bed_time": at}) for at in (early, late)]))

    assert apart("23:30", "00:30") == pytest.approx(apart("21:00", "22:00"))


def test_optional_answers_may_be_null_in_the_schema():
    schema = TASKS[DIET].form.json_schema()
    nullable = {name for name, each in schema["properties"].items() if "null" in each["type"]}
    assert nullable == PATIENT.keys() - schema["required"]


@given(st.sampled_from(list(TASKS)), st.data())
def test_any_answer_is_scored_or_refused(predictor, task, data):
    name = data.draw(st.sampled_from(list(PEOPLE[task])) | st.text())
    answers = PEOPLE[task] | {name: data.draw(ANYTHING)}
    [result], [from_json] = (predictor.predict_many(task, [each]) for each in (answers, json.dumps(answers).encode()))
    assert from_json == result
    dumped = json.loads(result.model_dump_json())
    assert dumped.get("errors") or sum(dumped["probabilities"].values()) == pytest.approx(1, abs=1e-12)
