import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.support import DIETER, outcomes, workbook
from tests.support import DIET, LEVEL, as_csv
from weighpoint import WeighpointError

PEOPLE = [("Male", 31, 180, 185), ("Female", 44, 163, 150), ("Female", 29, 170, 132), ("Male", 50, 175, 210)]
PEOPLE += [("Female", 61, 158, 128)]


def table(people, header="Gender,Age,Height,Weight"):
    return "\n".join([header, *(",".join(map(str, person)) for person in people)])


@pytest.mark.parametrize("task", [LEVEL, "obesity-forecast"])
def test_bare_pounds_are_refused_until_their_unit_is_stated(score, task):
    with pytest.raises(WeighpointError, match=r"type III.*'Weight=weight \(lb\)'"):
        score(table(PEOPLE), task)
    assert score(table(PEOPLE), task, columns={"Weight": "weight (lb)"})[0]["bmi"] == "25.9"


def test_bare_pounds_on_the_diet_form(score):
    with pytest.raises(WeighpointError, match="type III"):
        score(as_csv([DIETER | {"weight_kg": 180}] * 5).replace("weight_kg", "Weight"), DIET)


def test_childrens_pounds_are_told_by_their_own_bands(score):
    with pytest.raises(WeighpointError, match="type III"):
        score(table([("Female", 7, 122, 50)] * 5))


def test_heavy_people_are_scored_if_they_are_few_or_the_unit_is_stated(score):
    in_cells = [(*person[:3], f"{person[3]} kg") for person in PEOPLE]
    with_a_column = table([(*person, "kg") for person in PEOPLE], "Gender,Age,Height,Weight,Weight unit")
    for content in (table(PEOPLE[:4]), table(PEOPLE, "Gender,Age,Height,weight_kg"), table(in_cells), with_a_column):
        assert set(outcomes(score(content))) == {"Obesity_Type_III"}
    assert "read as kilograms" in score(table(PEOPLE[:4])).closing


@given(st.lists(st.booleans(), min_size=5, max_size=12))
def test_a_table_is_refused_just_when_over_half_would_be_of_type_three(score, are_heavy):
    content = table([("Male", 31, 180, 140 if is_heavy else 80) for is_heavy in are_heavy])
    if sum(are_heavy) > len(are_heavy) / 2:
        with pytest.raises(WeighpointError, match="type III"):
            score(content)
    else:
        assert all(outcomes(score(content)))


def test_bare_inches_and_pounds_are_named_once_with_the_options_that_settle_them(score):
    content = table([("Male", 31, 69, 203), ("Female", 44, 64, 150)])
    with pytest.raises(WeighpointError, match="look like inches, and the weights like pounds") as refusal:
        score(content)
    columns = dict(word.rstrip(".").split("=") for word in shlex.split(str(refusal.value)) if "=" in word)
    assert [row["bmi"] for row in score(content, columns=columns)] == ["30.0", "25.7"]


def test_a_bare_weight_on_the_diet_form_is_doubted_however_few_the_rows(score):
    content = as_csv([DIETER | {"weight_kg": 190}]).replace("weight_kg", "Weight")
    with pytest.raises(WeighpointError, match="Weight states no unit"):
        score(content, DIET)
    assert all(outcomes(score(content, DIET, columns={"Weight": "weight_kg"})))
    assert all(outcomes(score(content.replace("190", "90"), DIET)))


def test_a_log_of_bare_pounds_is_refused_though_it_has_no_heights(score):
    log = "date,weight\n2026-01-05,195\n2026-01-19,195\n"
    with pytest.raises(WeighpointError, match="weight states no unit"):
        score(log, "diet-progress")
    assert score(log, "diet-progress", columns={"weight": "weight (lb)"})[0]["trend_kg"] == "88.5"
    assert score(log.replace("195", "110"), "diet-progress")[0]["trend_kg"] == "110.0"


@pytest.mark.parametrize("heading", ["Weight (kg)", "weight_kg"])
def test_a_workbook_may_show_pounds_under_a_heading_of_kilograms(score, heading):
    header = ["Gender", "Age", "Height", heading]
    with pytest.raises(WeighpointError, match="says kilograms"):
        score(workbook([header, *PEOPLE]))
    assert score(workbook([header, *PEOPLE]), columns={heading: "weight (kg)"})[0]["bmi"] == "57.1"
    assert outcomes(score(workbook([header, *[("Male", 31, 180, 150)] * 5]))) == ["Obesity_Type_III"] * 5
