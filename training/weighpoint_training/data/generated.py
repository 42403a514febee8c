"""Generated people for the obesity level: every body that the form accepts, with habits that say nothing."""

import numpy as np
import pandas as pd

from weighpoint import growth
from weighpoint.questions import Choice, Number
from weighpoint.tasks.habits import HABITS
from weighpoint.tasks.obesity_level import CUT_OFFS, HEIGHT, OBESITY_LEVEL
from weighpoint_training.data import survey
from weighpoint_training.data.sample import LABEL, Sample

OFF_SURVEY_SHARE = 0.2


def people(count: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    anywhere = random.uniform(growth.LOWEST_BMI, growth.HIGHEST_BMI, count)
    common = random.uniform(15, 45, count)
    at_a_cut_off = random.choice(CUT_OFFS, count) + random.uniform(-0.35, 0.25, count)
    bmi = np.choose(random.choice(3, count, p=[0.2, 0.4, 0.4]), [anywhere, common, at_a_cut_off])
    height = random.uniform(HEIGHT.low, HEIGHT.high, count)
    columns = {
        "Gender": random.choice(["Female", "Male"], count),
        "Age": random.uniform(5, 120, count),
        "Height": height,
        "Weight": bmi * height**2,
    }
    respondents = survey.respondents()
    for name, question in HABITS.items():
        # Drawn one answer at a time, so no real row is copied. Some are from the whole range that the
        # form allows, since respondents gave no fractions, and some options hardly at all.
        if isinstance(question, Number):
            allowed = random.uniform(question.low, question.high, count)
        elif isinstance(question, Choice):
            allowed = random.choice(list(question.options), count)
        given = random.choice(respondents[name].to_numpy(), count)
        columns[name] = np.where(random.random(count) < OFF_SURVEY_SHARE, allowed, given)
    return pd.DataFrame(columns)


def sample(count: int, seed: int) -> Sample:
    features = Sample.of(OBESITY_LEVEL, people(count, seed).assign(**{LABEL: 0})).features
    return Sample(features, survey.level_of(features[:, -1]))
