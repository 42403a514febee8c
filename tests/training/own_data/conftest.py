import shlex
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from weighpoint_training import cli, evaluation
from weighpoint_training.own_data.recipes import RECIPES


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    """`weighpoint-train` in this process and in `tmp_path`, on a data frame, with coarser intervals and fewer folds."""
    monkeypatch.setattr(evaluation, "RESAMPLES", 40)
    for task, recipe in RECIPES.items():
        learners = {name: replace(learner, folds=2) for name, learner in recipe.learners.items()}
        monkeypatch.setitem(RECIPES, task, replace(recipe, learners=learners))
    monkeypatch.chdir(tmp_path)

    def run(command, people=None):
        if people is not None:
            people.to_csv("own.csv", index=False)
            command += " --data own.csv" + " --one-row-each" * ("--id" not in command)
        monkeypatch.setattr(sys, "argv", ["weighpoint-train", *shlex.split(command)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        return SimpleNamespace(status=ending.value.code, said="".join(capsys.readouterr()))

    return run
