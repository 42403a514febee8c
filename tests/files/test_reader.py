import csv
import gzip
import json

import pandas as pd
import pytest

from tests.files.support import CLEAN, DIETER, LEVELS, ROWS, SEMICOLONS, cells, outcomes, workbook
from tests.support import DIET, as_csv
from weighpoint import WeighpointError

SPANISH = "Genero=Gender Edad=Age Altura=Height Pesp=Weight Historia_Familiar_Sobrepeso=family_history CAFRC=FAVC"
SPANISH += " FCCV=FCVC FUMA=SMOKE MCC=SCC TUDT=TUE"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        as_csv(ROWS, delimiter="|"),
        as_csv(ROWS, delimiter="\t").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        as_csv([{"Visit\nnotes": ""} | row for row in ROWS]),
        CLEAN.replace("tion\r", "tion,\r"),
        as_csv(ROWS, quoting=csv.QUOTE_ALL, lineterminator="\r").encode("utf-8-sig"),
        SEMICOLONS.replace(".", ",").encode("cp1252"),
        f"sep=;\nSurvey, March\n\n{SEMICOLONS};;;\n\n",
        CLEAN.replace("Gender,Age", " GENDER , age").replace("Male", "male"),
        "\n".join(map(json.dumps, ROWS)),
        workbook([["Notes"]], [["Survey"], [], *cells(ROWS), []]),
        gzip.compress(CLEAN.encode()),
        gzip.compress("\n".join(map(json.dumps, ROWS)).encode("utf-16")),
        pd.DataFrame(ROWS).to_parquet(),
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it(score, content):
    rows = score(content)
    assert outcomes(rows) == LEVELS
    assert [row["name"] for row in rows] == ["José", "Ann, B"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (CLEAN.splitlines()[0], "no rows"),
        (CLEAN.replace("Age", "Edad"), "lacks the columns Age. .*--column"),
        (CLEAN.replace("name", "age"), "both Age"),
        (CLEAN + '"open\n', "Line 4"),
        (json.dumps(ROWS), "JSON Lines"),
        (b"PK\x03\x04 broken", "workbook"),
        (bytes(range(256)), "lacks|encoding"),
        (workbook(cells(ROWS), cells(ROWS)), "sheets"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip file is damaged"),
        (gzip.compress(b"a" * 2**26), "Line 1 is longer"),
        (pd.DataFrame(ROWS).to_parquet()[:-9], "not Parquet"),
        (CLEAN.replace("name", "," * 16_384), "up to 16,384"),
        (CLEAN + ",".join(['"' + "a\n" * 50_000 + '"'] * 11), "Line 4.*row is longer"),
    ],
    ids=range(14),
)
def test_an_unusable_file_names_the_cause(score, content, cause):
    with pytest.raises(WeighpointError, match=cause):
        score(content)


def test_real_files_as_they_were_saved(score, public_data):
    if not (public_data / "as-saved").is_dir():
        pytest.skip("needs as-saved/ in the data folder")

    def saved(name, **options):
        return score((public_data / "as-saved" / name).read_bytes(), **options)

    published = score(next((public_data / "uci").glob("*.csv")).read_bytes())
    expected = outcomes(published)
    assert all(expected)
    book = saved("workbook.xlsx")
    assert (outcomes(book), book[-1]["ID"]) == (expected, "2111")
    for rows in (
        saved("renamed-column.csv"),
        saved("spanish-headers.csv", columns=dict(pair.split("=") for pair in SPANISH.split())),
    ):
        assert outcomes(rows) == expected[: len(rows)]
    with pytest.raises(WeighpointError, match=r"Age, Height.*--column"):
        saved("spanish-headers.csv")
    assert all(outcomes(saved("zero-one-flags.csv")))
    for row in saved("decimal-commas.csv"):
        assert row["prediction"] == expected[int(row["rowID"]) - 1] or "Must be one of" in row["error"]
        assert bool(row["error"]) == (row["rowID"] in ("4", "10", "179"))
    assert all("Must be a number from" in row["error"] for row in saved("lost-decimals.csv"))
    assert 500 < sum(map(bool, outcomes(saved("locale-damaged.xlsx")))) < 540


def test_small_files_that_once_went_wrong(score, public_data):
    if not (folder := public_data / "failing").is_dir():
        pytest.skip("needs failing/ in the data folder")

    def chances(content, **options):
        return [row["probability_adherent"] for row in score(content, DIET, **options)]

    metric = "sex,age,height_cm,weight_kg,referral_reason\nfemale,34,162.56,68.0388555,weight_loss\n"
    metric += "male,52,177.8,108.8621688,weight_loss\n"
    pounds = (folder / "pounds.csv").read_bytes()
    assert chances(pounds) == chances(pounds, columns={"Weight (lb)": "weight_kg"}) == chances(metric) != ["", ""]
    assert chances((folder / "past-midnight.xlsx").read_bytes()) == chances(as_csv([DIETER | {"bed_time": "00:30"}]))
    for page in ("windows-1254", "windows-1256"):
        saved = (folder / f"names-{page}.csv").read_bytes()
        assert score(saved, DIET) == score(saved.decode(page), DIET)
    *read, ambiguous = score((folder / "everyday-answers.csv").read_bytes(), DIET)
    assert all(outcomes(read))
    assert ambiguous["error"].count("am or pm") == 2
