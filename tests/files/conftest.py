import csv
from functools import partial

import pytest

from tests.files.support import as_bytes
from tests.support import LEVEL
from weighpoint.files.options import TableOptions
from weighpoint.files.scoring import score_file


class Rows(list):
    closing: str


class Scorer:
    """`weighpoint score`, in this process."""

    def __init__(self, predictor, folder):
        self.predictor, self.folder = predictor, folder

    def into(self, name, content, task=LEVEL, id=None, **options):
        (source := self.folder / "in").write_bytes(as_bytes(content))
        load = partial(self.predictor.select, task)
        self.tally = score_file(load, source, self.folder / name, TableOptions(**options), id)
        return self.folder / name

    def __call__(self, content, task=LEVEL, **options):
        with self.into("out.csv", content, task, **options).open(newline="", encoding="utf-8") as file:
            rows = Rows(csv.DictReader(file))
        rows.closing = str(self.tally)
        return rows


@pytest.fixture(scope="module")
def score(predictor, tmp_path_factory):
    return Scorer(predictor, tmp_path_factory.mktemp("files"))
