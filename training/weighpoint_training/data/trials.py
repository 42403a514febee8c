"""Real dieters, weighed at the start of a trial, six months on and twelve months on.

FIT: Solbrig et al. (2018), doi 10.5281/zenodo.1120364, CC BY 4.0.
MyPlate: McCarthy et al. (2023), doi 10.7910/DVN/JO6OG9, CC0.
"""

from functools import partial
from pathlib import Path

import pandas as pd

from weighpoint.tasks.diet_adherence import DIET_ADHERENCE
from weighpoint_training.data.sample import LABEL, accepted
from weighpoint_training.data.sources import public_table

FIT_URL = "https://zenodo.org/records/1120364/files/blind_data.csv"
FIT_COLUMNS = {
    "gender": "sex",
    "age ": "age",
    "height": "height_m",
    "kg1": "weight_kg",
    "kg2": "later_kg",
    "kg3": "last_kg",
}
MYPLATE_URL = "https://dataverse.harvard.edu/api/access/datafile/7077226"
MYPLATE_COLUMNS = {
    "ssexx1": "sex",
    "sagex1": "age",
    "height_measuredx1": "height_cm",
    "weight_measuredx1": "weight_kg",
    "weight_measuredx2": "later_kg",
    "weight_measuredx3": "last_kg",
}


def _read(columns: dict[str, str], path: Path) -> pd.DataFrame:
    # Dataverse serves its tables with tabs, and copies of them have commas.
    return pd.read_csv(path, sep=None, engine="python", usecols=list(columns)).rename(columns=columns)


def dieters() -> pd.DataFrame:
    """Labelled 1 if they had lost 5% at six months. Whoever did not return had not adhered."""
    fit = public_table("trials/fit.csv", FIT_URL, partial(_read, FIT_COLUMNS))
    myplate = public_table("trials/myplate.csv", MYPLATE_URL, partial(_read, MYPLATE_COLUMNS))
    people = pd.concat(
        [
            fit.assign(trial="FIT", sex=fit["sex"].map({"m": "male", "f": "female"}), height_cm=100 * fit["height_m"]),
            myplate.assign(trial="MyPlate", sex=myplate["sex"].map({1: "male", 2: "female"})),
        ]
    )
    lost = (1 - people["later_kg"] / people["weight_kg"]).round(6)
    return accepted(DIET_ADHERENCE, people.assign(referral_reason="weight_loss", **{LABEL: (lost >= 0.05).astype(int)}))
