"""Real people from the US National Health and Nutrition Examination Survey (CDC/NCHS), 2007-2018."""

from functools import cache

import numpy as np
import pandas as pd

from weighpoint.forms.units import INCH, POUND
from weighpoint.tasks import levels
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE
from weighpoint.tasks.obesity_level import OBESITY_LEVEL
from weighpoint_training.data import survey
from weighpoint_training.data.sample import LABEL, accepted
from weighpoint_training.data.sources import nhanes_table

TRAINING_CYCLES, TEST_CYCLE = "EFGHI", "J"
METRES_PER_INCH, KG_PER_POUND = INCH.size, POUND.size
YES_NO = {1: "yes", 2: "no"}
NO_ANSWER = 7777  # and above: refused, or not known
DIET_CHANGES = [f"WHD080{letter}" for letter in "ABCEFGHNOQRST"]
ORIGINS = {1: "Mexican American", 2: "other Hispanic", 3: "white", 4: "Black", 6: "Asian", 7: "other or mixed origin"}
MARITAL_STATUSES = {1: "married", 2: "widowed", 3: "divorced", 4: "separated", 5: "single", 6: "partnered"}
EMPLOYERS = {1: "private", 2: "government", 3: "government", 4: "government", 5: "self_employed", 6: "other"}
# Of those who are not looking for work. 5 is a lay-off; the others keep house, or are ill or disabled.
REASONS_FOR_NOT_WORKING = {2: "student", 3: "retired", 5: "unemployed"} | dict.fromkeys([1, 4, 6, 7], "other")


@cache
def _table(name: str, cycle: str) -> pd.DataFrame:
    table = nhanes_table(name, cycle)
    return table.round(6).set_index("SEQN")  # a zero arrives as 5.4e-79


def _participants(cycles: str, *tables: str) -> pd.DataFrame:
    """Everyone who is not pregnant."""
    joined = pd.concat(_table("DEMO", cycle).join([_table(name, cycle) for name in tables]) for cycle in cycles).copy()
    return joined[joined["RIDEXPRG"] != 1]


def _sex(people: pd.DataFrame) -> pd.Series:
    return people["RIAGENDR"].map({1: "Male", 2: "Female"})


def _origin(people: pd.DataFrame) -> pd.Series:
    """No model sees it: it only names subgroups. The first two cycles did not ask it in this form."""
    return people.reindex(columns=["RIDRETH3"])["RIDRETH3"].map(ORIGINS)


def _stated(answers: pd.Series, factor: float) -> pd.Series:
    return answers.where(answers < NO_ANSWER) * factor


def _as_survey(people: pd.DataFrame, age: pd.Series, height: pd.Series, weight: pd.Series) -> pd.DataFrame:
    """With random respondents' habits, and labelled by measured BMI."""
    measured_bmi = people["BMXWT"].combine(people["BMXHT"], lambda kg, cm: levels.bmi(cm / 100, kg))
    bodies = pd.DataFrame(
        {"Gender": _sex(people), "Age": age, "Height": height, "Weight": weight, LABEL: measured_bmi}
    ).dropna()
    return accepted(OBESITY_LEVEL, survey.with_habits(bodies.assign(**{LABEL: survey.level_of(bodies[LABEL])})))


def measured_adults(cycles: str = TEST_CYCLE) -> pd.DataFrame:
    people = _participants(cycles, "BMX").query("RIDAGEYR >= 18")
    return _as_survey(people, people["RIDAGEYR"], people["BMXHT"] / 100, people["BMXWT"])


def measured_children(cycles: str = TEST_CYCLE) -> pd.DataFrame:
    people = _participants(cycles, "BMX").query("60 <= RIDEXAGM < 216")
    age = (people["RIDEXAGM"] + 0.5) / 12
    return _as_survey(people, age, people["BMXHT"] / 100, people["BMXWT"]).drop(columns=LABEL)


def self_reports(cycles: str) -> pd.DataFrame:
    """Adults' own figures for height and weight, with the level that was then measured."""
    people = _participants(cycles, "BMX", "WHQ").query("RIDAGEYR >= 18")
    height, weight = _stated(people["WHD010"], METRES_PER_INCH), _stated(people["WHD020"], KG_PER_POUND)
    return _as_survey(people, people["RIDAGEYR"], height, weight)


def _tried_to_lose(people: pd.DataFrame) -> pd.Series:
    """Whoever lost weight on purpose skips the question itself."""
    return people["WHQ070"].map(YES_NO).mask(people["WHQ060"] == 1, "yes")


def self_views(cycles: str) -> pd.DataFrame:
    """How people from 16 up see their weight. Labelled 1 if measuring showed obesity, by BMI-for-age under 18."""
    people = _participants(cycles, "BMX", "WHQ", "MCQ").query("RIDAGEYR >= 16").dropna(subset=["BMXHT", "BMXWT"])
    bodies = _sex(people), people["RIDAGEYR"], people["BMXHT"] / 100, people["BMXWT"]
    measured = survey.level_of(list(map(levels.band_bmi, *bodies)))
    return pd.DataFrame(
        {
            "Gender": _sex(people),
            "Age": people["RIDAGEYR"],
            "body_image": people["WHQ030"].map({1: "overweight", 2: "underweight", 3: "about_right"}),
            "told_overweight": people["MCQ080"].map(YES_NO),
            "tried_to_lose": _tried_to_lose(people),
            "wants_to_weigh": people["WHQ040"].map({1: "more", 2: "less", 3: "same"}),
            "origin": _origin(people),
            LABEL: (measured >= survey.FIRST_OBESE_LEVEL).astype(int),
        }
    )


def decades(cycles: str) -> pd.DataFrame:
    """Adults as they recall being ten years ago, which is asked from age 36. Labelled by their stated level now."""
    people = _participants(cycles, "WHQ")
    people = people[(people[["WHD010", "WHD020", "WHD110"]] < NO_ANSWER).all(axis=1)]
    height = people["WHD010"] * METRES_PER_INCH
    return pd.DataFrame(
        {
            "Gender": _sex(people),
            "Age": people["RIDAGEYR"] - 10,
            "Height": height,
            "Weight": people["WHD110"] * KG_PER_POUND,
            "origin": _origin(people),
            LABEL: survey.level_of(people["WHD020"] * KG_PER_POUND / height**2),
        }
    )


def weight_loss_attempts(cycles: str) -> pd.DataFrame:
    """Adults who dieted in the past year, as they were a year ago. Labelled 1 if they lost 5%.

    Weight-loss surgery was first asked in cycle H, so only from then on are those who had it left out.
    The hours of sleep are not used: cycle I asked about getting in and out of bed, and J about being asleep.
    """
    people = _participants(cycles, "WHQ", "DIQ", "OCQ", "SMQ", "PAQ", "MCQ", "DBQ")
    people = people.reindex(columns=people.columns.union([*DIET_CHANGES, "WHD080U", "WHQ190"]))
    people = people[
        (people["RIDAGEYR"] >= levels.ADULT_AGE)
        & (_tried_to_lose(people) == "yes")
        & people[DIET_CHANGES].apply(lambda code: code.between(10, 76)).any(axis=1)
        & (people["DIQ010"] != 1)
        & people["WHD080U"].isna()
        & (people["WHQ190"] != 1)
        & (people[["WHD010", "WHD020", "WHD050"]] < NO_ANSWER).all(axis=1)
    ]
    employer = people["OCQ260"].map(EMPLOYERS)
    out_of_work = people["OCQ380"].map(REASONS_FOR_NOT_WORKING)
    recreation = people[["PAQ650", "PAQ665"]].min(axis=1)
    meals_out = people["DBD895"].where(people["DBD895"] < NO_ANSWER)  # in a week; 5555 is over 21
    attempts = {
        "sex": _sex(people).str.lower(),
        "age": people["RIDAGEYR"],
        "height_cm": people["WHD010"] * METRES_PER_INCH * 100,
        "weight_kg": people["WHD050"] * KG_PER_POUND,
        "referral_reason": "weight_loss",
        "education": people["DMDEDUC2"].map(
            {1: "elementary", 2: "high_school", 3: "diploma", 4: "associate", 5: "bachelor_or_higher"}
        ),
        "job": employer.mask(people["OCD150"] == 3, "unemployed").mask(people["OCD150"] == 4, out_of_work),
        "marital_status": people["DMDMARTL"].map(MARITAL_STATUSES),
        "smokes": people["SMQ040"].map({1: True, 2: True, 3: False}).mask(people["SMQ020"] == 2, False),
        "exercises": recreation.map({1: True, 2: False}),
        "eating_out": pd.cut(
            meals_out, [-1, 0, 1, 4, 9, np.inf], labels=["never", "rarely", "few", "much", "very_much"]
        ),
        "family_diabetes": people["MCQ300C"].map({1: True, 2: False}),
        LABEL: (100 * people["WHD020"] <= 95 * people["WHD050"]).astype(int),
    }
    return accepted(DIET_ADHERENCE, pd.DataFrame(attempts))
