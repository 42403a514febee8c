"""Simulated clinic visitors whose answers hang together as in life. They have no outcome.

The links between answers are our assumptions: the study published none. Its counts then correct how
common each answer is.
"""

import numpy as np
import pandas as pd

from weighpoint.forms.features import Matrix
from weighpoint.forms.times import SKIPPED
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE
from weighpoint_training.data.clinic import adjusted_counts, in_cells
from weighpoint_training.data.sample import accepted

Random = np.random.Generator


def visitors(count: int, random: Random) -> pd.DataFrame:
    """Somewhat fewer than `count`: those outside the study's bands, or refused by the form, are dropped."""
    shares = adjusted_counts()["patients"]
    people = pd.DataFrame(
        {
            factor: random.choice(shares[factor].index.to_numpy(), count, p=shares[factor])
            for factor in ("sex", "education", "job", "largest_meal", "eating_speed", "eating_out")
        }
    )
    people["age"] = np.floor(6 + random.gamma(4.2, 6.6, count))
    _add_body(people, random)
    _add_life(people, random)
    _add_day(people, random)
    factors_in_a_band = in_cells(people).sum(axis=1)
    return accepted(DIET_ADHERENCE, people[factors_in_a_band == len(shares.index.unique("factor"))])


def _add_body(people: pd.DataFrame, random: Random) -> None:
    count, age, male = len(people), people["age"], people["sex"] == "male"
    grown = np.where(male, np.interp(age, [6, 12, 17], [0.66, 0.85, 1]), np.interp(age, [6, 12, 15], [0.71, 0.93, 1]))
    people["height_cm"] = np.round(grown * random.normal(np.where(male, 175, 160.5), 6.3))
    slight = random.random(count) < np.interp(age, [20, 45], [0.14, 0.03])
    build = np.where(slight, random.normal(18.8, 1.8, count), random.lognormal(np.log(32.8), 0.165, count))
    bmi = build * np.interp(age, [6, 18], [0.7, 1])
    people["weight_kg"] = np.round(bmi * (people["height_cm"] / 100) ** 2, 1)

    felt = build + random.normal(0, 0.07 * build)
    images = np.array(["very_thin", "thin", "fit", "overweight", "obese"])
    people["body_image"] = images[np.digitize(felt, [17.5, 21.5, 23.5, 34])]
    other_aim = random.random(count) < np.interp(felt, [19, 23, 28], [0.04, 0.4, 0.01])
    people["referral_reason"] = np.select(
        [other_aim, (felt < 21.5) | (build < 20)],
        [random.choice(["fitness", "diet_modification"], count), "weight_gain"],
        "weight_loss",
    )
    for factor, builds, chances in (
        ("satisfied_with_weight", [17, 22, 30], [0.03, 0.25, 0.01]),
        ("previous_diet", [20, 40], [0.2, 0.7]),
        ("childhood_obesity", [20, 45], [0.02, 0.5]),
        ("exercises", [22, 40], [0.24, 0.08]),
        ("family_diabetes", [20, 40], [0.48, 0.68]),
    ):
        people[factor] = random.random(count) < np.interp(felt, builds, chances)


def _add_life(people: pd.DataFrame, random: Random) -> None:
    count, age, male = len(people), people["age"], people["sex"] == "male"
    wedding_age = 17 + 3 * male + random.gamma(2, 2.8, count)
    married = (age >= wedding_age + 1) & (random.random(count) < 0.88)
    people["marital_status"] = np.where(married, "married", "single")
    people["years_married"] = np.where(married, np.floor(age - wedding_age), 0)
    people["smokes"] = (age >= 18) & (random.random(count) < np.where(male, 0.08, 0.01))

    levels = np.array(["none", "elementary", "high_school", "diploma", "associate", "bachelor_or_higher"])
    reached = pd.Categorical(people["education"], levels).codes
    people["education"] = levels[np.minimum(reached, np.digitize(age, [6, 13, 18, 20, 22]))]
    unqualified = people["job"].isin(["education", "health_care"]) & (reached < 3)
    people.loc[~age.between(19, 65) | unqualified, "job"] = "unemployed"
    people.loc[male & age.between(25, 60) & (people["job"] == "unemployed") & (random.random(count) < 0.6), "job"] = (
        "private"
    )


def _add_day(people: pd.DataFrame, random: Random) -> None:
    count = len(people)
    wake = np.where(people["job"] == "unemployed", 5 + random.gamma(4, 1.05, count), 4.5 + random.gamma(4, 0.7, count))
    lateness = wake - 8.3
    breakfast = wake + 0.1 + random.gamma(2, 0.4, count)
    lunch = np.maximum(14 + 0.25 * lateness + random.normal(0, 0.9, count), wake + 1)
    dinner = np.maximum(21.6 + 0.25 * lateness + random.normal(0, 1.1, count), lunch + 3)
    bed = np.maximum(25.1 + 0.55 * lateness + random.normal(0, 0.9, count), dinner + 0.75)

    habit = random.normal(-0.2 * lateness, 1)
    no_breakfast = (habit < -1.35) | (breakfast > lunch - 1.5)
    frequency = np.array(["never", "some_days", "most_days", "every_day"])[np.digitize(habit, [-3.5, -0.4, 0.1])]
    people["eats_breakfast"] = np.where(no_breakfast & (habit > -0.4), "some_days", frequency)
    people["wake_time"], people["bed_time"] = _clock(wake), _clock(bed)
    for meal, hours, skipped in (
        ("breakfast", breakfast, no_breakfast),
        ("lunch", lunch, random.random(count) < 0.005),
        ("dinner", dinner, random.random(count) < 0.05),
    ):
        people[f"{meal}_time"] = np.where(skipped, SKIPPED, _clock(hours))
    for meal, instead in (("breakfast", "lunch"), ("dinner", "lunch"), ("lunch", "none")):
        impossible = (people[f"{meal}_time"] == SKIPPED) & people["largest_meal"].str.contains(f"{meal}|all")
        people.loc[impossible, "largest_meal"] = instead


def _clock(hours: Matrix) -> Matrix:
    times = np.array([f"{minute // 60:02}:{minute % 60:02}" for minute in range(0, 24 * 60, 5)])
    shown: Matrix = times[np.rint(np.asarray(hours) * 12).astype(int) % len(times)]
    return shown
