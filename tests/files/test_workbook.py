import datetime
import io
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.files.support import DIETER, ROWS, cells, first_chunk, measured, workbook
from tests.support import DIET, PATIENT
from weighpoint import WeighpointError
from weighpoint.files.wanted import Wanted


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


def formatted_as(number_format, weight):
    rows = [["Gender", "Age", "Height", "Weight"], ["Male", 31, 1.8, weight]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    book.worksheets[-1]["D2"].number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_pounds_that_only_a_number_format_shows_are_not_read_as_kilograms(score):
    saved_by_libreoffice = map(Path.read_bytes, (Path(__file__).parent / "workbooks").glob("pounds.*"))
    for content in [formatted_as('0" lb"', 203), *saved_by_libreoffice]:
        with pytest.raises(WeighpointError, match="Weight states no unit"):
            score(content)
        assert score(content, columns={"Weight": "weight (lb)"})[0]["bmi"] == "28.4"
        assert score(content, columns={"Weight": "weight (kg)"})[0]["bmi"] == "62.7"


def test_a_number_format_is_not_taken_for_stones(score):
    assert score(formatted_as('0 "Stück"', 81))[0]["bmi"] == "25.0"


def test_rows_have_the_numbers_that_excel_shows(tmp_path):
    _, chunk = first_chunk(tmp_path, workbook([], C4="id", C5="a", C7="b"), Wanted(None, others=["id"]))
    assert chunk == ((5, 7), [("a", "b")], {})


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit of memory")
def test_only_more_memory_gives_a_larger_workbook_more(score, monkeypatch):
    monkeypatch.setattr("weighpoint.files.workbook.MORE_MEMORY_PER_BYTE", 100_000)
    content = workbook(cells(ROWS), ALL11000="x")
    with pytest.raises(WeighpointError, match="--more-memory"):
        score(content)
    assert len(score(content, more_memory=True)) == 3
