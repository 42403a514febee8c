"""docs/training.md, run as it is written."""

import re
import sys
from pathlib import Path

import pytest

from tests.support import DIET, PATIENT, ROOT, run
from weighpoint import Predictor

PAGE = (ROOT / "docs/training.md").read_text()
FROM_A_LOG, EVALUATE, CALIBRATE, FIT, RESTORE = re.findall(r"```sh\nweighpoint-train (.*)", PAGE)


def test_the_first_command_reads_a_log_with_the_headings_shown(train):
    Path("log.csv").write_text(re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1])
    assert "2 of the people, who started less than 30 weeks" in train(FROM_A_LOG).said


@pytest.mark.usefixtures("public_data")
def test_the_trials_go_from_file_to_served_model(train):
    assert run(sys.executable, "-c", re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]).returncode == 0
    assert "`anga` is too hopeful" in train(EVALUATE).said
    assert "it puts adherence at 13%, and 13% adhered" in train(CALIBRATE).said
    for_new_users = Predictor("models").predict(DIET, PATIENT)

    assert train(f"{FIT} --model anga").status == 0
    later = Predictor("month-6")
    assert later.model(DIET).card.metrics[0].value >= 0.8
    assert later.predict(DIET, PATIENT | {"extra": {"lost_6": 10}}).prediction == "adherent"
    assert Predictor("models").predict(DIET, PATIENT) == for_new_users

    assert train(f"{FIT} --model anga --out models").status == 0  # even in the same folder
    assert Predictor("models").predict(DIET, PATIENT, "anga") == for_new_users
    train(RESTORE)
    assert Predictor("models").predict(DIET, PATIENT) == for_new_users
