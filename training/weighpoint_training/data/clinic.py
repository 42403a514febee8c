"""The clinic study's counts by outcome: Table 1 of Mousavi et al. (2022), Scientific Reports."""

from importlib.resources import files

import pandas as pd

PATIENTS = 1528
BASE_RATE = 803 / PATIENTS
PRIOR_PATIENTS = 20
"""Each cell is shrunk as if it held this many more patients who adhere at the base rate."""


def _counts() -> pd.DataFrame:
    with files(__package__).joinpath("clinic_counts.csv").open() as file:
        return pd.read_csv(file, dtype={"category": str})


def selected_by_study() -> list[str]:
    return list(_counts().query("factor_selected_by_study == 'yes'")["factor"].unique())


def adjusted_counts() -> pd.DataFrame:
    """By factor and category: the share of `patients`, of the `adherent`, and of the `not_adherent`."""
    counts = _counts().replace({"category": {"high_weight": "weight_loss", "literacy": "none"}})
    counts = counts.query("category != 'unknown'").groupby(["factor", "category"], sort=False)
    adherent, patients = counts["adherent"].sum(), counts["adherent"].sum() + counts["not_adherent"].sum()
    rate = (adherent + PRIOR_PATIENTS * BASE_RATE) / (patients + PRIOR_PATIENTS)
    cells = pd.DataFrame({"patients": patients, "adherent": patients * rate, "not_adherent": patients * (1 - rate)})
    return cells / cells.groupby("factor").transform("sum")


def in_cells(people: pd.DataFrame) -> pd.DataFrame:
    """For each person and each cell of the counts, whether they fall in it."""
    people = people.assign(bmi=people["weight_kg"] / (people["height_cm"] / 100) ** 2)
    return pd.DataFrame({cell: _falls_in(people[cell[0]], cell[1]) for cell in adjusted_counts().index})


def _falls_in(answers: pd.Series, category: str) -> pd.Series:
    if answers.dtype == bool:
        return answers == (category == "yes")
    if ":" in category:
        start, end = ("05:00", "12:00") if category == "05:00+" else category.split("-")
        after, before = (answers >= start) & (answers != "skipped"), answers < end
        return after & before if start < end else after | before
    if pd.api.types.is_numeric_dtype(answers):
        span = {"0": "0-1"}.get(category, category).replace("<", "0-").replace("+", "-inf")
        return answers.between(*map(float, span.split("-")), inclusive="left")
    return answers == category
