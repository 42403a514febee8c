import pytest

from tests.forms.support import codes, read
from tests.support import DIET, PATIENT

WOMAN = {"sex": "female", "age": 30, "height_cm": 163, "weight_kg": 60, "referral_reason": "fitness"}
NO_MEALS = dict.fromkeys(["breakfast_time", "lunch_time", "dinner_time"], "skipped")


@pytest.mark.parametrize(
    ("answers", "at"),
    [
        ({"marital_status": "single"}, "years_married"),
        ({"years_married": 33}, "years_married"),
        ({"breakfast_time": "skipped"}, "breakfast_time"),
        ({"lunch_time": "skipped"}, "lunch_time"),
        ({"eats_breakfast": "never"}, "breakfast_time"),
        ({"eats_breakfast": "never", "breakfast_time": None, "largest_meal": "all_three"}, "largest_meal"),
        ({"largest_meal": "all_three", "dinner_time": "skipped"}, "dinner_time"),
    ],
)
def test_contradictions_are_refused(answers, at):
    assert codes(DIET, **answers) == {at: "contradiction"}


@pytest.mark.parametrize(("age", "too_light", "heavy_enough"), [(30, 49, 49.2), (16, 64, 65)])
def test_a_diet_to_lose_weight_needs_weight_to_lose(age, too_light, heavy_enough):
    assert codes(DIET, age=age, years_married=0, weight_kg=too_light) == {"referral_reason": "unsafe_aim"}
    assert read(DIET, age=age, years_married=0, weight_kg=heavy_enough).referral_reason == "weight_loss"


@pytest.mark.parametrize(
    ("answers", "cautions"),
    [
        ({}, []),
        ({"weight_kg": 88, "body_image": "obese"}, []),
        ({"weight_kg": 45}, ["underweight"]),
        ({"weight_kg": 42, **NO_MEALS}, ["severe_thinness", "skips_all_meals", "underweight"]),
        ({"lunch_time": "skipped"}, []),
        ({"lunch_time": "skipped", "eats_breakfast": "never"}, ["skips_two_meals"]),
        ({"weight_kg": 51.5, "referral_reason": "weight_loss"}, ["loss_to_underweight"]),
        ({"weight_kg": 51.7, "referral_reason": "weight_loss"}, []),
        ({"age": 16, "weight_kg": 70, "referral_reason": "weight_loss"}, ["child_dieting"]),
        ({**NO_MEALS, "breakfast_time": None, "eats_breakfast": "never"}, ["skips_all_meals"]),
        ({"age": 16, "weight_kg": 44.5, "body_image": "obese", **NO_MEALS}, ["skips_all_meals", "sees_self_heavier"]),
        ({"weight_kg": 88, "referral_reason": "weight_gain"}, ["gain_with_obesity"]),
    ],
)
def test_cautions(predictor, answers, cautions):
    assert [each.code for each in predictor.predict(DIET, WOMAN | answers).cautions] == cautions


def test_a_group_that_the_study_lacks_counts_as_unknown_and_the_reply_says_so(predictor):
    widow = predictor.predict(DIET, PATIENT | {"job": "retired", "marital_status": "widowed"}, "ann")
    silent = predictor.predict(DIET, PATIENT | {"job": None, "marital_status": None}, "ann")
    assert widow.probabilities == silent.probabilities
    assert widow.counted_as_unknown == silent.unanswered == ["job", "marital_status"]
    assert widow.unanswered == silent.counted_as_unknown == []
