import json

from tests.files.support import CLEAN, LEVELS, cells, measured, workbook
from tests.support import DIET, MAN, PATIENT, as_csv


def test_a_bad_row_keeps_its_place_and_its_cells(score):
    first, second = score(CLEAN.replace("1.8", "1,8", 1))
    assert "18 cells" in first["error"]
    assert first["MTRANS"] == "Sometimes,Public_Transportation"
    assert (first["prediction"], second["prediction"]) == ("", "Normal_Weight")
    assert "Line 2" in score(json.dumps(MAN) + "\n{oops\n")[1]["error"]


def test_cells_that_may_have_shifted_are_not_scored(score):
    header = "sex,age,height_cm,weight_kg,referral_reason,years_married,lunch_time,dinner_time\n"
    start = "female,34,163,88,weight_loss"
    rows = score(f"{header}{start},,13:00,20:00\n{start},,20:00\n{start},,,13:00,\n", DIET)
    assert [bool(row["error"]) for row in rows] == [False, True, True]
    swallowed = as_csv([MAN | {"note": "@"}] * 3, delimiter="\t").replace("@", '"ditto', 1).replace("@", "ok", 1)
    assert "quote on line 2" in score(swallowed.replace("@", '5ft4"'))[0]["error"]
    assert "dinner_time" in score(workbook(cells([PATIENT | {"dinner_time": "#REF!"}])), DIET)[0]["error"]


def test_a_very_wide_file_is_scored_in_little_memory(tmp_path):
    wide = {f"measurement_{number}": "10" for number in range(16_000)} | MAN | {"Weight": 70}
    status, megabytes, _ = measured(tmp_path, as_csv([wide] * 300))
    assert (status, (tmp_path / "out.csv").read_text().count(f",{LEVELS[1]},")) == (0, 300)
    assert megabytes < 200
