import pytest

from tests.support import LEVEL, RISK, YOUNG
from weighpoint import Predictor
from weighpoint.errors import DamagedModel

ADULT = {"Gender": "Male", "Age": 55}


def test_each_form_gets_the_model_for_what_it_answers(predictor):
    forms = [
        YOUNG,
        YOUNG | {"tried_to_lose": "no"},
        {},
        ADULT | {"body_image": "overweight"},
        YOUNG | {"body_image": ""},
    ]
    names = [each.model.name if hasattr(each, "model") else None for each in predictor.predict_many(RISK, forms)]
    assert names == ["screen", "self-view", None, "self-view", "screen"]
    assert predictor.predict(RISK, forms[1], "screen").model.name == "screen"


def test_someone_too_old_for_the_screen_is_told_what_to_add(predictor):
    [unchosen], [chosen] = (predictor.predict_many(RISK, [ADULT], model) for model in (None, "screen"))
    [error] = unchosen.errors
    assert (error["pointer"], "told_overweight" in error["detail"]) == ("#/body_image", True)
    assert "#/Age" in [error["pointer"] for error in chosen.errors]


def test_a_models_refusals_come_with_the_forms_errors(predictor):
    [result] = predictor.predict_many(RISK, [{"Gender": "x", "Age": "55"}], "screen")
    assert [(error["pointer"], error["code"]) for error in result.errors] == [
        ("#/Gender", "invalid"),
        ("#/family_history_with_overweight", "required"),
        ("#/Age", "not_covered"),
    ]


def test_a_bad_answer_still_chooses_its_model(predictor):
    [result] = predictor.predict_many(RISK, [ADULT | {"body_image": "x"}])
    assert [error["pointer"] + error["code"] for error in result.errors] == ["#/body_imageinvalid"]


def test_a_folder_names_its_default(own_models):
    (own_models / LEVEL / "default").write_text("mine\r\n")
    assert Predictor(own_models).model(LEVEL).card.name == "mine"
    (own_models / LEVEL / "default").write_text("gone")
    with pytest.raises(DamagedModel, match="gone"):
        Predictor(own_models)
