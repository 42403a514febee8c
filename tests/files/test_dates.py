from datetime import date, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.support import cells, workbook
from tests.support import LEVEL, as_csv, run
from weighpoint import WeighpointError
from weighpoint.files.dates import order_of, order_shown, readings

GIRL = {"Sex": "Female", "Height": 140, "Weight": 47}
BORN, SEEN = date(2016, 3, 25), date(2026, 4, 14)
DAY_FIRST, MONTH_FIRST = ["%d/%m/%Y", "%d.%m.%Y %H:%M", "%d-%m-%Y"], ["%m/%d/%Y", "%m/%d/%Y %I:%M %p"]
PLAIN = ["%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT%H:%M:%S+02:00", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %B %d, %Y"]


@pytest.fixture(scope="module")
def z(predictor):
    """At 10.05 years, and not at the 10.5 that an age of 10 stands for."""
    exact, whole = (predictor.predict(LEVEL, GIRL | {"Age": age}).bmi_for_age.z for age in (10.053, 10))
    assert exact != whole
    return str(exact)


@pytest.mark.parametrize("written", [*DAY_FIRST, *MONTH_FIRST, *PLAIN])
def test_two_dates_give_the_exact_age(score, z, written):
    [row] = score(as_csv([GIRL | {"Date of birth": f"{BORN:{written}}", "Visit date": f"{SEEN:{written}}"}]))
    assert row["bmi_for_age_z"] == z


def test_the_dates_of_a_workbook_and_a_frame(score, predictor, z):
    girl = GIRL | {"DOB": BORN, "date_of_measurement": datetime(2026, 4, 14, 9, 30)}
    assert score(workbook(cells([girl])))[0]["bmi_for_age_z"] == z
    assert score(pd.DataFrame([girl]).to_parquet())[0]["bmi_for_age_z"] == z
    assert str(predictor.predict_frame(LEVEL, pd.DataFrame([girl])).bmi_for_age_z[0]) == z


def test_a_workbook_that_took_only_some_cells_for_dates_is_refused(score):
    girls = [GIRL | {"DOB": born, "Date": SEEN} for born in (date(2016, 1, 2), "13/02/2016")]
    with pytest.raises(WeighpointError, match="swapped their days and months"):
        score(workbook(cells(girls)))


def test_with_no_date_of_measurement_the_day_is_asked_for(score, predictor, z):
    with pytest.raises(WeighpointError, match="--as-of"):
        score(content := as_csv([GIRL | {"birthDate": "03/25/16"}]))
    assert f",{z}," in run("weighpoint", "score", LEVEL, "-", "--as-of", "2026-04-14", input=content).stdout
    with pytest.raises(WeighpointError, match="as_of="):
        predictor.predict_frame(LEVEL, pd.DataFrame([GIRL | {"dob": BORN}]))


def test_an_age_outranks_a_date_of_birth_unless_that_is_mapped(score, z):
    content = as_csv([GIRL | {"Age": 30, "DOB": BORN, "Date": SEEN}])
    assert score(content)[0]["bmi_for_age_z"] == ""
    assert score(content, columns={"DOB": "date_of_birth"})[0]["bmi_for_age_z"] == z


def test_the_order_is_what_the_whole_column_shows(score):
    def children(*births):
        return as_csv([GIRL | {"DOB": born, "Date": SEEN} for born in births])

    [expected] = score(children("2016-02-01"))
    assert score(children(*["01/02/2016"] * 600, "13/02/2016"))[0]["bmi_for_age_z"] == expected["bmi_for_age_z"]
    for births in (["01/02/2016"], ["13/02/2016", "02/13/2016"], ["13/02/16"]):
        with pytest.raises(WeighpointError, match=r"DOB do not show.*--date-format DD/MM/YYYY"):
            score(children(*births))
    assert score(children("02/01/2016"), date_format="%m/%d/%Y")[0]["bmi_for_age_z"] == expected["bmi_for_age_z"]


@pytest.mark.parametrize("born", ["2016-02-30", "March 2016", "42454", "2016-03-25 or so", "2027-01-01", ""])
def test_a_date_that_gives_no_age_fails_its_row(score, born):
    rows = score(as_csv([GIRL | {"DOB": each, "Date": SEEN} for each in (BORN, born)]))
    assert [row["error"].partition(":")[0] for row in rows] == ["", "Age"]


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), min_size=1, max_size=4),
    st.sampled_from([*DAY_FIRST, *MONTH_FIRST, *PLAIN, "%d/%m/%y", "%m/%d/%y", "%y/%m/%d"]),
)
def test_a_column_of_dates_is_read_rightly_or_not_at_all(days, written):
    texts = [f"{day:{written}}" for day in days]
    if order := order_shown(texts):
        assert [readings(text)[order] for text in texts] == days
    else:
        assert [readings(text)[order_of(written)] for text in texts] == days
