import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.forms.support import codes, errors, read
from tests.support import ANYTHING, DIET, LEVEL, MAN, PATIENT, PEOPLE, RISK
from weighpoint import DietAdherenceForm, InvalidAnswers, ObesityLevelForm
from weighpoint.tasks import TASKS


def test_names_are_respelled():
    respelled = {name.replace("_with_overweight", "").upper() + " ": answer for name, answer in MAN.items()}
    assert ObesityLevelForm.read(respelled) == ObesityLevelForm.read(json.dumps(respelled).encode()) == read(LEVEL)
    assert codes(LEVEL, age=50, CAEC="x") == {"Age": "given_twice", "CAEC": "invalid"}


def test_every_bad_field_is_named_at_once():
    assert codes(LEVEL, Age=None, Weight=20, CAEC="x", **{"a/b": 1}) == {
        "Age": "required",
        "Weight": "impossible_bmi",
        "CAEC": "invalid",
        "a~1b": "unknown_field",
    }
    assert codes(RISK, Weight=80) == {"Weight": "unknown_field"}


def test_an_error_carries_its_bounds():
    assert errors(LEVEL, Weight=7)["Weight"].items() >= {"minimum": 8, "maximum": 625, "unit": "kg"}.items()


@pytest.mark.parametrize(
    ("task", "body"),
    [
        (LEVEL, {"Height": 80, "Weight": 1.8}),
        (LEVEL, {"Height": 95, "Weight": 180}),
        ("obesity-forecast", {"Height": 31, "Weight": 1.7}),
        (DIET, {"height_cm": "88 kg", "weight_kg": "5 ft 4 in"}),
    ],
)
def test_a_swap_is_named_at_both_answers(task, body):
    assert codes(task, **body) == dict.fromkeys(body, "swapped")


@pytest.mark.parametrize("given", [[], "text", b"3", None, dict.fromkeys(map(str, range(65)))])
def test_what_is_no_form_is_one_error(given):
    with pytest.raises(InvalidAnswers, match=r"^Must be an object"):
        ObesityLevelForm.read(given)


def test_a_name_that_is_no_text_fails_only_its_row(predictor):
    good, bad = predictor.predict_many(LEVEL, [MAN, MAN | {"n\udce9": 1}])
    assert (good.bmi, bad.errors[0]["code"]) == (43.2, "not_a_form")


def test_an_app_validates_with_the_forms_and_predicts_from_them(predictor):
    form = ObesityLevelForm(sex="man", age=31, height="5 ft 9 in", weight="203 lb")
    assert (form.sex, form.height, form.bmi) == ("Male", 1.7526, 30.0)
    assert predictor.predict(LEVEL, form) == predictor.predict(LEVEL, form.model_dump())
    with pytest.raises(ValidationError) as raised:
        ObesityLevelForm.model_validate(MAN | {"Age": "zebrafish", "Weight": 20})
    assert [error["loc"] for error in raised.value.errors()] == [("Age",), ("Weight",)]
    assert "zebrafish" not in str(raised.value)


def test_a_form_survives_being_written_and_read():
    form = read(DIET, bed_time="11 am", lunch_time="skipped", largest_meal="dinner")
    assert DietAdherenceForm.read(form.model_dump_json().encode()) == DietAdherenceForm.read(form.model_dump()) == form


def test_an_error_crosses_to_another_process_without_the_answers():
    with pytest.raises(InvalidAnswers) as raised:
        read(LEVEL, Age="zebrafish")
    assert b"zebrafish" not in (pickled := pickle.dumps(raised.value))
    assert pickle.loads(pickled).errors == raised.value.errors


def test_optional_answers_may_be_null_in_the_schema():
    schema = DietAdherenceForm.model_json_schema()
    nullable = {name for name, each in schema["properties"].items() if {"type": "null"} in each.get("anyOf", [])}
    assert nullable == {*PATIENT, "pregnant", "extra"} - set(schema["required"])


@given(st.sampled_from(list(PEOPLE)), st.data())
def test_any_answer_is_scored_or_refused(predictor, task, data):
    name = data.draw(st.sampled_from([*TASKS[task].form.questions, "extra"]) | st.text())
    answers = PEOPLE[task] | {name: data.draw(ANYTHING)}
    [result], [from_json] = (predictor.predict_many(task, [each]) for each in (answers, json.dumps(answers).encode()))
    assert from_json == result
    dumped = json.loads(result.model_dump_json())
    assert dumped.get("errors") or sum(dumped["probabilities"].values()) == pytest.approx(1, abs=1e-12)
