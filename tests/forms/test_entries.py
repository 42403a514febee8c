import datetime

import pandas as pd
import pytest

from tests.tasks.toy import SleepForm
from weighpoint import InvalidAnswers

NIGHT = {"date": "2026-01-05", "hours": 7}


def faults(nights):
    with pytest.raises(InvalidAnswers) as raised:
        SleepForm.read({"nights": nights})
    return {error["pointer"]: error["code"] for error in raised.value.errors}


@pytest.mark.parametrize(
    "day",
    [
        " 2026-01-05 ",
        "2026-01-05T23:30:00-08:00",
        "2026-01-05 00:10:59.5Z",
        datetime.date(2026, 1, 5),
        pd.Timestamp("2026-01-05 07:00"),
    ],
)
def test_a_day_is_the_writers_own_and_names_are_respelled(day):
    assert SleepForm.read({"Nights": [{"Date ": day, "HOURS": "7,0"}]}) == SleepForm.read({"nights": [NIGHT]})


@pytest.mark.parametrize("day", ["05/01/2026", "2026-02-30", "2026-01-05T25:00", "2026-01", "9999-12-31", 20260105, []])
def test_a_date_is_understood_whole_or_refused(day):
    assert faults([NIGHT, NIGHT | {"date": day}]) == {"#/nights/1/date": "invalid"}


def test_an_error_has_its_whole_path():
    assert faults([{"date": pd.NaT}, 3, NIGHT | {"a/b": 1, "Hours": 2}]) == {
        "#/nights/0/date": "required",
        "#/nights/0/hours": "required",
        "#/nights/1": "not_a_form",
        "#/nights/2/a~1b": "unknown_field",
        "#/nights/2/hours": "given_twice",
    }


@pytest.mark.parametrize("nights", [[], [NIGHT] * 31, NIGHT, "x", [{}] * 100_000])
def test_a_list_of_the_wrong_size_is_one_error(nights):
    assert faults(nights) == {"#/nights": "invalid"}
    assert faults(None) == {"#/nights": "required"}
