import pandas as pd
import pytest

from tests.support import DIET, LEVEL
from tests.training.own_data.made_up import adults, patients
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.recipes import RECIPES


def spoiled():
    people = patients(120).astype(object)
    people.loc[1, ["adherent", "age"]] = "", 340
    people.loc[4, "HbA1c"] = "6..1"
    return people


@pytest.mark.parametrize(
    ("people", "options", "cause"),
    [
        (patients(50), "", "Too few people"),
        (patients(0), "", "no rows"),
        (patients(200).assign(adherent="yes"), "", "0 of not_adherent"),
        (patients(5).loc[[0, 1, 2, 3, 4] * 40].assign(adherent=[0, 1] * 100), "--id MRN", "there are 5 to use"),
        (spoiled(), "", "line 3: adherent: Must be one of: yes, no. age: "),
        (spoiled(), "--extra HbA1c", "line 6: HbA1c: Must be a number"),
        (patients(200).drop(columns="adherent"), "", "lacks the columns adherent"),
        (patients(200), "--id nobody", "lacks the columns nobody"),
        (patients(200), "--id site", "site: Must name the person"),
        (patients(200), "--id Adherent", "--id"),
        (patients(200), "--extra Adherent", "already"),
        (patients(200), "--extra MRN --id MRN", "already"),
        (patients(200), "--extra MRN", "name the person"),
        (patients(200), "--extra bmi", "already"),
        (patients(200), "--trust HbA1c", "none of the factors"),
        (patients(200), "--model forest", "logistic, ann, anga"),
    ],
)
def test_an_unfit_file_names_the_cause(train, people, options, cause):
    finished = train(f"fit {DIET} --out models {options}", people)
    assert (finished.status, cause in finished.said) == (2, True), finished.said


def test_options_that_would_do_nothing_are_refused(train):
    assert "takes no extras" in train(f"fit {LEVEL} --extra obese --out models", adults(200)).said
    assert "need --data" in train(f"fit {DIET} --extra HbA1c --out models").said


def test_bad_rows_are_listed_and_skipped_on_request(tmp_path, capsys):
    spoiled().to_csv(tmp_path / "own.csv", index=False)
    rows = RECIPES[DIET].read(OwnFile(tmp_path / "own.csv", None, skip_bad_rows=True), ["HbA1c"])
    assert len(rows) == 118
    assert "line 6: HbA1c" in capsys.readouterr().err
    assert "Bad rows were skipped, 2 in all: line 3, 6." in rows.notes


@pytest.mark.parametrize("command", ["evaluate", "calibrate", "fit"])
def test_whose_the_rows_are_is_never_guessed(train, command):
    patients(200).to_csv("own.csv", index=False)
    finished = train(f"{command} {DIET} --data own.csv --out models")
    assert (finished.status, "--id COLUMN, or else --one-row-each" in finished.said) == (2, True)


@pytest.mark.parametrize(("id_column", "people"), [("MRN", 40), (None, 80)])
def test_only_the_id_says_who_is_one_person(tmp_path, id_column, people):
    alike = patients(40).assign(sex="female", age=40, height_cm=165)
    pd.concat([alike, alike.assign(height_cm=165.5, age=43)]).to_csv(tmp_path / "own.csv", index=False)
    assert RECIPES[DIET].read(OwnFile(tmp_path / "own.csv", id_column)).people == people
