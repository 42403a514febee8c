"""docs/training.md, run as it is written."""

import re
import sys

import pytest

from tests.support import DIET, PATIENT, ROOT, run
from weighpoint import Predictor


@pytest.mark.usefixtures("public_data")
def test_the_trials_go_from_file_to_served_model(train):
    page = (ROOT / "docs/training.md").read_text()
    assert run(sys.executable, "-c", re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]).returncode == 0
    evaluate, calibrate, fit, restore = re.findall(r"```sh\nweighpoint-train (.*)", page)

    def measured():
        return {each.name: each.value for each in Predictor("models").model(DIET).card.metrics if each.group == "all"}

    assert "`anga` is too hopeful" in train(evaluate).said
    assert train(calibrate).status == 0
    corrected = measured()
    assert corrected["mean probability"] == pytest.approx(corrected["observed rate"], abs=0.03)
    assert train(f"{fit} --model logistic").status == 0
    assert measured()["AUC"] >= 0.8
    assert Predictor("models").predict(DIET, PATIENT | {"extra": {"lost_6": 10}}).prediction == "adherent"
    train(restore)
    assert measured() == corrected
