"""No bundled model rewards skipping a meal, whatever else a person answers."""

from datetime import time

import numpy as np
import pandas as pd
import pytest

from tests.support import DIET, LEVEL, PATIENT, RISK
from weighpoint.forms.questions import Choice
from weighpoint.forms.times import Clock
from weighpoint.tasks import TASKS
from weighpoint_training.data import generated
from weighpoint_training.data.sample import answers_of

TASK = TASKS[DIET]
MODELS = ["anga", "ann", "nhanes"]
MEALS = ["breakfast_time", "lunch_time", "dinner_time"]
REQUIRED = {name: PATIENT[name] for name in TASK.form.required()}
ROUNDING = 1e-6


def any_hour(random):
    return time(random.integers(24), random.integers(60))


@pytest.fixture(scope="module")
def people():
    """Any mixture of answers, likely or not, with a share of their own left out."""
    random = np.random.default_rng(22)
    factors = {feature.name for feature in TASK.features}
    questions = [each for name, each in TASK.form.questions.items() if name in factors]

    def answer(question):
        if isinstance(question, Choice):
            return list(question.options)[random.integers(len(question.options))]
        if isinstance(question, Clock):
            return "skipped" if question.skippable and random.random() < 0.2 else any_hour(random)
        return random.uniform(question.low, question.high)

    def person(blank):
        answers = {each.name: answer(each) for each in questions if each.name in REQUIRED or random.random() > blank}
        return TASK.form.model_construct(**answers)

    return [person(blank) for blank in random.random(5000)]


def chances(model, people, **changed):
    forms = [person.model_copy(update=changed) for person in people]
    return model.graph.run(model.encode(forms))[:, 1]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("meal", MEALS)
def test_a_skipped_meal_is_no_better_than_one_eaten_at_any_hour_or_not_told(predictor, people, name, meal):
    model = predictor.model(DIET, name)
    own = np.array([column.startswith(f"{meal}=") for column in model.encode.columns])
    everyone = model.encode(people)

    def chances_at(eaten):
        answer = model.encode([people[0].model_copy(update={meal: eaten})])
        return model.graph.run(np.where(own, answer, everyone))[:, 1]

    skipped = chances_at("skipped")
    for eaten in [None, *map(time, range(24))]:
        assert (skipped <= chances_at(eaten) + ROUNDING).all(), eaten


@pytest.mark.parametrize("name", MODELS)
def test_fewer_breakfasts_are_never_better(predictor, people, name):
    model = predictor.model(DIET, name)
    never, some, most, every, untold = (
        chances(model, people, eats_breakfast=often) for often in ("never", "some_days", "most_days", "every_day", None)
    )
    assert (np.diff([never, some, most, np.minimum(every, untold)], axis=0) >= -ROUNDING).all()
    late = chances(model, people, eats_breakfast=None, breakfast_time=time(13))
    assert (chances(model, people, eats_breakfast="never", breakfast_time=None) <= late + ROUNDING).all()


@pytest.mark.parametrize("name", MODELS)
def test_no_explanation_credits_a_skipped_meal(predictor, people, name):
    habits = [*({meal: "skipped"} for meal in MEALS), *({"eats_breakfast": each} for each in ("never", "most_days"))]
    for habit in habits:
        forms = [person.model_copy(update=habit) for person in people if person.age >= 18][:30]
        for reply in predictor.model(DIET, name).answer(forms, explain=True):
            assert reply.explanation.contributions[next(iter(habit))] <= ROUNDING


def test_skipping_dinner_is_clearly_worse_than_eating_it_at_seven(predictor):
    at_seven, skipped = predictor.predict_many(DIET, [PATIENT | {"dinner_time": each} for each in ("19:00", "skipped")])
    assert skipped.probabilities["adherent"] < at_seven.probabilities["adherent"] - 0.03
    assert any("our constraint" in limit for limit in predictor.model(DIET).card.limits)


@pytest.mark.usefixtures("public_data")
def test_fewer_meals_a_day_change_no_level_and_no_risk(predictor):
    people = generated.people(1000, seed=22)
    fewer_then_three = answers_of(TASKS[LEVEL], pd.concat([people.assign(NCP=1), people.assign(NCP=3)]))
    for name in predictor.models[LEVEL]:
        levels = [reply.prediction for reply in predictor.predict_many(LEVEL, fewer_then_three, name)]
        assert levels[: len(people)] == levels[len(people) :]
    assert not any("NCP" in model.card.factors for model in predictor.models[RISK].values())
