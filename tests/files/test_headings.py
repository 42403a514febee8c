import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.support import DIETER, workbook
from tests.support import DIET, LEVEL, as_csv
from weighpoint import WeighpointError
from weighpoint.forms.units import FOOT, KILOGRAM, METRE, STONE, UNITS

BODY = {"Gender": "Male", "Age": 31, "Height": 1.8, "Weight": 140}


def replacing(person, name, cells):
    return as_csv([{key: answer for key, answer in person.items() if key != name} | cells])


@given(
    st.sampled_from([unit for unit in UNITS if unit.dimension != "time" and unit not in (FOOT, STONE)]).flatmap(
        lambda unit: st.tuples(st.just(unit), st.sampled_from([unit.symbol, unit.words, *unit.spellings.split()]))
    ),
    st.sampled_from(["{} ({})", "{} [{}]", "{}_{}", "{}, {}", "{} in {}", "{} (in {})", "{}/{}"]),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.booleans(),
)
def test_a_column_in_any_unit_is_read_back(score, spelled, pattern, case, is_mapped):
    unit, spelling = spelled
    name, ours = ("Height", METRE) if unit.dimension == "length" else ("Weight", KILOGRAM)
    amount = round(ours.convert(BODY[name], unit))
    if not spelling.isalpha():
        pattern = "{} ({})"
    heading = case(pattern.format("Measured today" if is_mapped else name, spelling))
    columns = ({"Weight": "weight_kg"} if name == "Height" else {}) | ({heading: name} if is_mapped else {})
    [row] = score(replacing(BODY, name, {heading: amount}), columns=columns)
    assert row["bmi"] == score(as_csv([BODY | {name: unit.convert(amount, ours)}]))[0]["bmi"] != ""


@pytest.mark.parametrize(
    ("cells", "columns"),
    [
        ({"Weight (lb)": 200}, {}),
        ({"Weight (lb)": 200}, {"Weight (lb)": "weight_kg"}),
        ({"Weight [lb_av]": 200}, {}),
        ({"Peso": 200, "WeightUnitOfMeasure": "lb"}, {"Peso": "weight (lb)"}),
        ({"WeightLbs": "200,0"}, {}),
        ({"weightlbs": 200}, {}),
        ({"Weight (lb)": "2.00E+02"}, {}),
        ({"Weight (lb)": "\uff12\uff10\uff10\uff0e\uff10"}, {}),
        ({"Weight (kg)": "200 lb"}, {}),
        ({"Peso": 200}, {"Peso": "weight_lb"}),
        ({"wt_lb_visit1": 200}, {"wt_lb_visit1": "weight_kg"}),
        ({"Peso (libras)": 200}, {"Peso (libras)": "weight (lb)"}),
        ({"Peso a la entrada": 90.718474}, {"Peso a la entrada": "weight_kg"}),
        ({"Weight (lb)": 4, "Weight (st)": 14}, {}),
        ({"Weight (st/lb)": "14 st 4"}, {}),
        ({"Peso": 200, "Weight unit": "[lb_av]"}, {"Peso": "weight_kg"}),
        ({"Weight (lb)": 200, "Weight (goal)": 1, "weight_change": 2}, {}),
        ({"weight_kg": 90.718474, "Weight (lb)": 1}, {}),
    ],
)
def test_two_hundred_pounds(score, cells, columns):
    [row] = score(replacing(DIETER, "weight_kg", cells), DIET, columns=columns)
    [clean] = score(as_csv([DIETER | {"weight_kg": 90.718474}]), DIET)
    assert row["probability_adherent"] == clean["probability_adherent"] != ""


@given(st.sampled_from(["", " ", "+", "\uff0b", "0", "\xa0"]), st.text("0.,eE_ \uff10\uff0e\u2070\u06f0", max_size=3))
def test_no_spelling_of_a_number_escapes_its_columns_unit(score, before, after):
    [row] = score(replacing(BODY, "Weight", {"Weight (lb)": f"{before}140{after}"}))
    assert row["bmi"] != "43.2"


def test_feet_and_inches_in_two_columns(score):
    heights = [(5, 11), (6, 0), ("", 71), (5, 71), ("", "")]
    people = [{"Gender": "Male", "Age": 31, "weight_kg": 140, "Height (ft)": ft, "Height (in)": i} for ft, i in heights]
    assert [row["bmi"] for row in score(as_csv(people))] == ["43.0", "41.9", "43.0", "", ""]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        *(({"Height (ft)": 5, "Height (in)": gap, "weight_kg": 70}, "no inches") for gap in ("", "NA", "unknown")),
        ({"Height (ft)": 5, "Inches": 9, "weight_kg": 70}, "feet but no inches"),
        ({"Height (ft)": "5'", "Inches": 9, "weight_kg": 70}, "feet but no inches"),
        ({"Height": 5, "Height unit": "ft", "weight_kg": 70}, "feet but no inches"),
        ({"Height": 175, "Weight (st)": 14, "Pounds": 7}, "stone but no pounds"),
        ({"Height": 175, "Weight (st)": 14, "Weight (lb)": ""}, "stone but no pounds"),
        *(({"Height": 175, "Weight": 203, "Weight unit": unit}, "no unit that we read") for unit in ("", "NA", "jin")),
        ({"Height": 175, "weight_kg": 92, "Weight unit": "lb"}, "one unit in its heading, and another"),
        ({"Height": "64 in", "Weight": 150}, "Needs its unit"),
    ],
)
def test_a_row_that_could_be_misread_fails_with_the_cause(score, cells, cause):
    [row] = score(as_csv([{"Gender": "Male", "Age": 31} | cells]))
    assert cause in row["error"]


@pytest.mark.parametrize(
    ("cells", "columns"),
    [
        ({"Height (in)": 69, "Weight (kg)": 92}, {}),
        ({"Height": "5'9", "weight_kg": 92}, {}),
        ({"Height (ft)": "5'9", "weight_kg": 92, "Weight unit": ""}, {}),
        ({"Height": 69, "Height unit": "in", "Weight": 203, "WeightUnitOfMeasure": "lb"}, {}),
        ({"Height (in)": 69, "Weight": 92}, {"Weight": "weight (kg)"}),
        ({"Height (ft)": 5, "Inches": 9, "Weight (lb)": 203}, {"Height (ft)": "Height", "Inches": "Height"}),
        ({"Height": 175.26, "Height (in)": 1, "Weight": 92, "Unit": "ICU"}, {}),
        ({"Height": 175.26, "Weight": 92, "Units": "kg/cm"}, {}),
        ({"Height": 175.26, "Weight": 203, "Unit": "lb"}, {"Unit": "weight unit"}),
        ({"Height": 175.26, "Peso": 203, "Peso unit": "lb"}, {"Peso": "Weight"}),
        ({"Height (ft)": "5 ft", "Height (in)": "9 in", "Weight (st)": 14.0, "Weight (lb)": 7}, {}),
    ],
)
def test_units_that_leave_no_doubt(score, cells, columns):
    assert score(as_csv([{"Gender": "Male", "Age": 31} | cells]), columns=columns)[0]["bmi"] == "30.0"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Height (in)": 64}, r"'Weight=weight \(lb\)' or --column 'Weight=weight \(kg\)'"),
        ({"Height (ft)": 5, "Height (in)": 4}, "Weight states no unit"),
        ({"Height": 64, "Height unit": "in"}, "Weight states no unit"),
        ({"Height": 175, "Unit": "lb"}, "Unit names imperial units.*'Unit=weight unit'"),
        ({"Height": 175, "wt_units": "Imperial"}, "wt_units names imperial units"),
        ({"Height": 175, "Weight (kg)": 92}, "both Weight"),
        ({"Height": 175, "Weight (lb)": 203}, "both Weight"),
    ],
)
def test_headings_that_put_a_bare_weight_in_doubt(score, cells, cause):
    with pytest.raises(WeighpointError, match=cause):
        score(as_csv([{"Gender": "Male", "Age": 31, "Weight": 203} | cells]))


@pytest.mark.parametrize("save", [workbook, lambda rows: "\n".join(map(",".join, rows))])
def test_a_row_of_units_above_the_header_is_not_ignored(score, save):
    def table(*units):
        return save([["Survey"], ["", *units], list(BODY), ["Male", "31", "180", "81"]])

    assert score(table("years", "cm", "kg"))[0]["bmi"] == "25.0"
    for units, cause in [(["years", "cm", "lb"], "Weight in pounds"), (["months"], "Age in months")]:
        with pytest.raises(WeighpointError, match=f"above the header gives {cause}"):
            score(table(*units))


def test_a_fields_name_does_not_settle_a_mapped_columns_unit(score):
    with pytest.raises(WeighpointError, match="Peso states no unit"):
        score("sex,age,Height (in),Peso,referral_reason\nf,34,64,150,weight_loss", DIET, columns={"Peso": "weight_kg"})


def test_a_heading_in_camel_case_is_read(score):
    camel, snake = (score(as_csv([DIETER | {name: "18:30"}]), DIET)[0] for name in ("dinnerTime", "dinner_time"))
    assert "dinner_time" not in camel["unanswered"] == snake["unanswered"]


@pytest.mark.parametrize(
    ("name", "heading", "ours", "cause"),
    [
        ("Weight", "Weight (cm)", None, "cannot be given in"),
        ("Weight", "Weight (pood)", None, r"--column 'Weight \(pood\)=weight \(UNIT\)'"),
        ("Weight", "Weight (0.1 kg)", None, "cannot be given in"),
        ("Weight", "Weight (kg/m2)", "Weight", "cannot be given in"),
        ("Weight", "Weight (kg/lb)", "Weight", "cannot be given in"),
        ("Weight", "Peso (libras)", "weight_kg", "cannot be given in"),
        ("Weight", "Weight (kg)", "weight_lb", "two different units"),
        ("Weight", "Peso", "weight_cm", "a unit that fits"),
        ("Age", "age_months", None, "cannot be given in"),
        ("Age", "Age of child in months", "Age", "cannot be given in"),
        ("FCVC", "Vegetables (g)", "FCVC", "cannot be given in"),
    ],
)
def test_a_unit_is_never_ignored(score, name, heading, ours, cause):
    with pytest.raises(WeighpointError, match=cause):
        score(replacing(BODY, name, {heading: 70}), columns={heading: ours} if ours else {})


def test_two_columns_for_one_answer_need_a_choice(score):
    both = replacing(BODY, "Weight", {"Weight (kg)": 140, "Weight (lb)": 140})
    with pytest.raises(WeighpointError, match=r"both Weight.*--column"):
        score(both)
    assert score(both, columns={"Weight (lb)": "Weight"})[0]["bmi"] == "19.6"


@pytest.mark.parametrize("task", [LEVEL, DIET])
@pytest.mark.parametrize("header", ["Sex,Age,height_cm,weight_kg", "Gender,age,Height,Weight"])
def test_every_form_has_one_vocabulary_for_the_body(score, predictor, task, header):
    [row] = score(f"{header},referral_reason\nfemale,34,163,88,weight_loss", task)
    person = DIETER if task == DIET else {"Gender": "Female", "Age": 34, "Height": 1.63, "Weight": 88}
    label, chance = list(predictor.predict(task, person).probabilities.items())[-1]
    assert float(row[f"probability_{label}"]) == chance


@pytest.mark.parametrize("save", [as_csv, lambda rows: json.dumps(rows[0])])
def test_a_forms_own_name_outranks_the_others(score, save):
    [row] = score(save([BODY | {"Age": 12, "Weight": 50, "Height": 1.5, "Sex": 2, "height_cm": 99}]))
    assert (row["bmi"], row["Sex"], row["error"]) == ("22.2", "2", "")


def test_a_bare_weight_on_the_diet_form_is_not_vouched_for_by_its_fields_name(score):
    [row] = score("sex,age,Height,Weight,referral_reason\nf,34,5 ft 9 in,110,weight_loss", DIET)
    assert "Needs its unit" in row["error"]
