import math

import pytest

from tests.support import DIET, LEVEL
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
