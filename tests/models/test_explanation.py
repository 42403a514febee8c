import pytest

from benchmarks.people import people
from tests.support import DIET, LEVEL, MAN, PATIENT, PEOPLE
from weighpoint import Predictor
from weighpoint.tasks import TASKS

MODELS = [(task, name) for task, models in Predictor().models.items() for name in models]


@pytest.mark.parametrize(("task", "model"), MODELS)
def test_contributions_add_up(predictor, task, model):
    for person in (PEOPLE[task], TASKS[task].baseline):
        reply = predictor.predict(task, person, model, explain=True)
        explanation = reply.explanation
        total = explanation.baseline.probability + sum(explanation.contributions.values())
        assert total == pytest.approx(reply.probabilities[explanation.label], abs=1e-5)
        credited = TASKS[task].encode.columns if task == "diet-progress" else TASKS[task].form.questions
        assert explanation.contributions.keys() == {*credited} - {"cut_offs", "pregnant"}
        assert (explanation.attention is not None) == (model == "abilstm")


def test_weight_explains_the_level_and_habits_do_not(predictor):
    explanation = predictor.predict(LEVEL, MAN | {"SMOKE": "yes", "FAF": 3}, explain=True).explanation
    assert explanation.contributions["Weight"] > 0.9
    assert abs(explanation.contributions["SMOKE"]) + abs(explanation.contributions["FAF"]) < 1e-4
    assert max(explanation.attention, key=explanation.attention.get) == "bmi"


def test_an_unanswered_factor_contributes_nothing(predictor):
    explanation = predictor.predict(DIET, PATIENT | {"dinner_time": None}, explain=True).explanation
    assert explanation.contributions["dinner_time"] == 0


def test_signs_do_not_flip_with_the_prediction(predictor):
    late = PATIENT | {"dinner_time": "23:30"}
    thin = late | {"weight_kg": 46, "body_image": "thin", "referral_reason": "weight_gain"}
    replies = predictor.predict_many(DIET, [PATIENT, late, thin], explain=True)
    likely = predictor.predict(DIET, PATIENT | {"weight_kg": 200}, "nhanes", explain=True)
    assert {reply.prediction for reply in [*replies, likely]} == {"adherent", "not_adherent"}
    assert {reply.explanation.label for reply in [*replies, likely]} == {"adherent"}
    assert [reply.explanation.contributions["dinner_time"] > 0 for reply in replies] == [True, False, False]


def test_a_child_is_compared_with_a_child(predictor):
    boy = {"Gender": "Male", "Age": 10, "Height": 138, "Weight": 45}
    explanation = predictor.predict(LEVEL, boy, explain=True).explanation
    assert explanation.baseline.answers.items() >= {"Gender": "Male", "Age": 10}.items()
    assert explanation.contributions["Weight"] > 0.9
    girl = {"sex": "female", "age": 10, "height_cm": 140, "weight_kg": 60, "referral_reason": "weight_loss"}
    assert predictor.predict(DIET, girl, explain=True).explanation.baseline.answers["age"] == 10


@pytest.mark.parametrize("task", TASKS)
def test_people_who_share_a_run_get_what_they_would_alone(predictor, task):
    forms = list(people(TASKS[task], 20))
    for form, together in zip(forms, predictor.predict_many(task, forms, explain=True), strict=True):
        alone = predictor.predict(task, form, explain=True).explanation
        assert together.explanation.contributions == pytest.approx(alone.contributions, abs=1e-6)
        assert together.explanation.baseline.answers == alone.baseline.answers
