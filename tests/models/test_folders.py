import json
import shutil

import pytest

from tests.support import LEVEL, MAN, run
from weighpoint import NotFound, Predictor
from weighpoint.errors import DamagedModel


def edit_card(folder, **changes):
    path = folder / "card.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_own_models_add_and_override(own_models, predictor):
    shutil.copytree(own_models / LEVEL / "mine", own_models / LEVEL / "abilstm")
    own = Predictor(own_models)
    assert own.predict(LEVEL, MAN, "mine").model.name == "mine"
    assert own.predict(LEVEL, MAN).model.version == predictor.model(LEVEL, "logistic").card.version
    with pytest.raises(NotFound, match="mine"):
        own.predict(LEVEL, MAN, "other")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "model.onnx").write_bytes(b"x"), "SHA-256"),
        (lambda folder: (folder / "model.onnx").unlink(), "model.onnx"),
        (lambda folder: edit_card(folder, threshold="NaN"), "threshold"),
        (lambda folder: edit_card(folder, threshold=float("nan")), "card.json"),
        (lambda folder: edit_card(folder, requires={"Age": {"minimun": 18}}), "minimun"),
        (lambda folder: (folder / "card.json").unlink(), "card.json"),
        (lambda folder: (folder / "card.json").write_text("{"), "card.json"),
        (lambda folder: edit_card(folder, format_version=4), "format_version"),
        (lambda folder: edit_card(folder, features=["bmi"]), "features"),
        (lambda folder: edit_card(folder, features=[{"name": "waist"}]), "waist"),
        (lambda folder: (folder / "card.json").write_text("[]"), "card.json"),
        (lambda folder: edit_card(folder, references=[{"answers": MAN, "probabilities": [1] + [0] * 6}]), "reference"),
    ],
)
def test_damage_is_named(own_models, damage, cause):
    damage(own_models / LEVEL / "mine")
    with pytest.raises(DamagedModel, match=f"mine: .*{cause}"):
        Predictor(own_models)


def test_damage_stops_start_up_in_one_line(own_models):
    (own_models / LEVEL / "mine/model.onnx").write_bytes(b"x")
    finished = run("weighpoint", "serve", "--port", 0, "--models", own_models)
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert str(own_models / LEVEL / "mine") in finished.stderr


def test_a_folder_at_the_wrong_depth_is_not_silently_ignored(own_models):
    with pytest.raises(DamagedModel, match="holds no"):
        Predictor(own_models / LEVEL)


def test_a_folder_caught_in_mid_replacement_is_its_old_self(own_models):
    (own_models / LEVEL / "mine").rename(own_models / LEVEL / ".mine.previous")
    assert Predictor(own_models).predict(LEVEL, MAN, "mine").prediction == "Obesity_Type_III"
