from tests.files.support import DIETER, first_chunk
from tests.support import DIET, as_csv
from weighpoint.files.options import TableOptions
from weighpoint.files.wanted import Wanted
from weighpoint.tasks import TASKS


def test_values_are_mapped_everywhere_or_in_one_column(score):
    ours = DIETER | {"smokes": "yes", "exercises": "no", "lunch_time": "13:00"}
    theirs = ours | {"sex": 2, "smokes": "Sí ", "exercises": 2, "lunch_time": "1:00"}
    values = {"sí": "yes", "2": "no", "Sexo:2": "female", "lunch_time:1:00": "13:00"}
    [row] = score(as_csv([theirs]).replace("sex", "Sexo"), DIET, columns={"Sexo": "sex"}, values=values)
    assert row["probability_adherent"] == score(as_csv([ours]), DIET)[0]["probability_adherent"] != ""
    assert row["smokes"] == "Sí "


def test_other_columns_are_found_and_mapped(tmp_path):
    wanted = Wanted(TASKS[DIET].form, DIETER, ["adherent", "MRN"], TableOptions({"Cumple": "adherent"}, {"1": "yes"}))
    description, chunk = first_chunk(tmp_path, as_csv([{"mrn": "1", "Cumple": "1"} | DIETER]), wanted)
    assert description.answers(chunk) == [{name: str(answer) for name, answer in DIETER.items()}]
    assert description.columns["adherent"].read(chunk) == ["yes"]
    assert chunk.columns[description.columns["MRN"].position] == ("1",)
