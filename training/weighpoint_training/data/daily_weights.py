"""Twelve Dutch adults who weighed themselves daily through three weeks each of no change, diet and exercise.

Krone et al. (2020), doi 10.1371/journal.pone.0232680, in the copy of the `brokenstick` package (MIT).
"""

from functools import partial

import pandas as pd

from weighpoint_training.data.sources import public_table

URL = (
    "https://raw.githubusercontent.com/growthcharts/brokenstick/"
    "fba3b43c39d57810c703eb08d0f01ba327d255a5/data-raw/data/pone.0232680.s001.csv"
)


def logs() -> list[dict[int, float]]:
    """For each person, the kilograms on each day from the start."""
    read = partial(pd.read_csv, usecols=["subject", "day", "body_weight"])
    weighed = public_table("weigh-ins/krone.csv", URL, read).dropna()
    return [own.set_index("day")["body_weight"].to_dict() for _, own in weighed.groupby("subject")]
