"""A simulated app's log of weigh-ins. Its people lose in straight lines, stall and regain, as no model here supposes.

`python -m tests.training.own_data.simulated_log PEOPLE FILE` writes one.
"""

import sys

import numpy as np
import pandas as pd

DAYS, HALF_YEAR = 400, 182
FIRST_DAY = np.datetime64("2024-01-01")


def simulate(count, seed=0, joining_days=DAYS, blind_weeks=0):
    """The log, and for each person the day that they joined and whether they truly adhered.

    In the `blind_weeks`, a person's weight and their leaving have nothing to do with what follows.
    """
    random, days = np.random.default_rng(seed), np.arange(DAYS)

    def each(draw, *settings):
        return draw(*settings, size=(count, 1))

    weeks = np.maximum(days / 7 - blind_weeks, 0)
    pace = np.where(each(random.random) < 0.35, each(random.normal, 0, 0.1), each(random.gamma, 4, 0.12))
    plateau = each(random.uniform, 4, 34)
    regain = np.where(each(random.random) < 0.35, each(random.uniform, 0.05, 0.35), 0)
    lost = pace * np.minimum(weeks, plateau) - regain * np.maximum(weeks - plateau - 3, 0)
    water = each(random.normal, 0.8, 0.6) * np.minimum(days / 10, 1) * np.exp(-days / 60) * (not blind_weeks)
    lost += water + random.normal(0, 0.06, (count, DAYS)).cumsum(1) * (weeks > 0)

    recent = lost - np.pad(lost, ((0, 0), (28, 0)))[:, :DAYS]
    hazard = 0.004 * np.exp(-0.6 * recent.clip(-2, 3)) * (1 + 2 * np.exp(-weeks / 2)) * (weeks > 0)
    stays = (random.random((count, DAYS)) > hazard).cumprod(1).astype(bool)
    gap = each(random.choice, [1, 3, 7, 7, 10])
    on_holiday = np.abs(days - each(random.integers, 20, DAYS)) < each(random.integers, 0, 10)
    weighs = (days % gap == 0) & (random.random((count, DAYS)) < 0.8) & stays & ~on_holiday | (days == 0)

    joined = random.integers(joining_days, size=count)
    person, day = np.nonzero(weighs & (joined[:, None] + days < DAYS))
    after_a_weekend = day % 7 == random.integers(7, size=count)[person]
    noise = 0.45 * random.standard_t(6, len(day)) + 0.2 * after_a_weekend
    kilograms = random.uniform(72, 135, count)[person] * (1 - (lost[person, day] - noise) / 100)
    slips = random.choice([1, 10, 2.2046, 0.35], len(day), p=[0.99, 0.003, 0.004, 0.003])
    log = pd.DataFrame(
        {"user": person, "date": FIRST_DAY + joined[person] + day, "weight_kg": (kilograms * slips).round(1)}
    )
    people = pd.DataFrame({"joined": FIRST_DAY + joined, "adhered": stays[:, HALF_YEAR] & (lost[:, HALF_YEAR] >= 5)})
    return log.sample(frac=1, random_state=seed), people


if __name__ == "__main__":
    simulate(int(sys.argv[1]))[0].to_csv(sys.argv[2], index=False)
