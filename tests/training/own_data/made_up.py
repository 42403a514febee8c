"""Labelled files of made-up people."""

import numpy as np
import pandas as pd
from scipy.special import expit

from weighpoint.tasks.levels import LEVELS, level_of


def patients(count, seed=0):
    """Adherence follows `on_drug` and `HbA1c`, which are not on the form."""
    random = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "MRN": np.arange(count),
            "sex": random.choice(["female", "male"], count),
            "age": random.integers(20, 80, count),
            "height_cm": random.integers(150, 185, count),
            "weight_kg": random.uniform(75, 130, count).round(1),
            "referral_reason": "weight_loss",
            "exercises": random.choice(["yes", "no", ""], count),
            "HbA1c": random.normal(6, 0.8, count).round(1),
            "on_drug": random.choice(["yes", "no"], count),
            "site": random.choice(["North", "South", "East", ""], count),
        }
    )
    chances = expit(3 * (people["on_drug"] == "yes") - (people["HbA1c"] - 6) - 3)
    return people.assign(adherent=random.random(count) < chances)


def visits(count):
    """Five of each person's, a little lighter each time, with one coin flip for all their labels."""
    people = patients(count).assign(adherent=np.random.default_rng(1).random(count) < 0.5)
    later = (people.assign(weight_kg=people["weight_kg"] - visit / 5) for visit in range(5))
    return pd.concat(later, ignore_index=True)


def adults(count):
    """With their level now, and ten years on, when all but the thinnest have gained about three units of BMI."""
    random = np.random.default_rng(0)
    height, bmi = random.uniform(1.5, 1.9, count).round(2), random.uniform(12, 43, count)
    people = pd.DataFrame(
        {
            "Gender": random.choice(["Female", "Male"], count),
            "Age": random.integers(18, 70, count),
            "Height": height,
            "Weight": (bmi * height**2).round(1),
            "SMOKE": random.choice(["yes", "no"], count),
            "told_overweight": np.where(bmi + random.normal(0, 4, count) > 30, "yes", "no"),
            "obese": bmi >= 30,
        }
    )
    later = bmi + random.normal(3, 2, count) - 3 * (bmi < 19)
    return people.assign(NObeyesdad=[*map(level_of, bmi)], later_level=[*map(level_of, later)])


REVERSED_LEVELS = dict(zip(LEVELS, reversed([*LEVELS]), strict=True))
