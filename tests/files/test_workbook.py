import datetime
import io
import sys
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import NamedStyle

from tests.files.support import DIETER, ROWS, cells, measured, workbook
from tests.support import DIET, PATIENT
from weighpoint import WeighpointError
from weighpoint.files.columns import Columns
from weighpoint.files.reader import open_table


def test_excels_times_and_blanks(score, predictor):
    [row] = score(workbook(cells([PATIENT | {"dinner_time": datetime.time(23, 30), "job": None}])), DIET)
    expected = predictor.predict(DIET, PATIENT | {"dinner_time": "23:30", "job": None})
    assert float(row["probability_adherent"]) == expected.probabilities["adherent"]


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        (datetime.datetime(1900, 1, 1, 0, 30), "00:30"),
        (datetime.timedelta(hours=23), "23:00"),
        (datetime.time(0, 0), "00:00"),
        (datetime.datetime(1900, 1, 1), "00:00"),
        (datetime.timedelta(hours=24, minutes=30), "00:30"),
        ("1/1/1900 0:30", "00:30"),
    ],
)
def test_a_time_as_excel_keeps_it(score, predictor, cell, time):
    [row] = score(workbook(cells([DIETER | {"bed_time": cell}])), DIET)
    expected = predictor.predict(DIET, DIETER | {"bed_time": time})
    assert float(row["probability_adherent"]) == expected.probabilities["adherent"]


def test_a_time_cell_is_not_guessed_to_be_morning(score):
    [row] = score(workbook(cells([DIETER | {"dinner_time": datetime.time(6, 30)}])), DIET)
    assert (row["dinner_time"], "am or pm" in row["error"]) == ("6:30", True)


def weight_formatted_as(number_format, heading="Weight"):
    rows = [["Gender", "Age", "Height", heading, "note"], ["Male", 31, 1.8, 203, 'said "pounds"']]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    book.worksheets[-1]["D2"].number_format = number_format
    book.add_named_style(NamedStyle("Pounds"))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def saved_by_libreoffice(unit):
    """Each has a note that speaks of pounds."""
    return [(Path(__file__).parent / "workbooks" / f"{unit}.{kind}").read_bytes() for kind in ("xls", "ods")]


def test_pounds_that_only_a_number_format_shows_are_not_read_as_kilograms(score):
    formats = ['0" lb"', r'0.0\ "US Lbs."', r'0\ \l"b"', '0 "(pounds)"', "0 [$lb]", '0"#"', '0.0"st"']
    for content in [*map(weight_formatted_as, formats), *saved_by_libreoffice("pounds")]:
        with pytest.raises(WeighpointError, match="shows pounds"):
            score(content)
        assert score(content, columns={"Weight": "weight (lb)"})[0]["bmi"] == "28.4"


def test_a_heading_in_kilograms_over_a_format_of_pounds_must_be_confirmed(score):
    with pytest.raises(WeighpointError, match=r"weight_kg=weight \(kg\)"):
        score(content := weight_formatted_as('0" lb"', "weight_kg"))
    assert score(content, columns={"weight_kg": "weight (kg)"})[0]["bmi"] == "62.7"
    assert score(weight_formatted_as('0" lb"', "Weight (lb)"))[0]["bmi"] == "28.4"


def test_other_formats_and_words_in_cells_raise_no_doubt(score):
    formats = ['0" kg"', "#,##0.0", '"£"0', '0 "(estimate)"', '"#"0']
    for content in [*map(weight_formatted_as, formats), *saved_by_libreoffice("kilograms")]:
        assert score(content)[0]["bmi"] == "62.7"


def test_rows_have_the_numbers_that_excel_shows(tmp_path):
    (path := tmp_path / "book").write_bytes(workbook([], C4="id", C5="a", C7="b"))
    with open_table(path, Columns(None, further=["id"])) as table:
        assert list(table.rows) == [(5, ["a"], None), (7, ["b"], None)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit of memory")
@pytest.mark.parametrize(("place", "expected"), [("CV999999", 2), ("XFD1048576", 2), ("CV50000", 1), ("XFD2", 0)])
def test_a_stray_cell_costs_little_memory(tmp_path, place, expected):
    status, megabytes, said = measured(tmp_path, workbook(cells(ROWS), **{place: "x"}))
    assert status == expected
    assert megabytes < 400
    if status == 2:
        [line] = said.splitlines()
        assert "Sheet1" in line
        assert "stray cell" in line
