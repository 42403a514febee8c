import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.support import ROWS, measured
from tests.support import RISK, YOUNG, as_csv, run


@given(st.lists(st.sampled_from([18, 25, 40, 41, "shifted"]), min_size=1, max_size=6))
def test_each_row_gets_its_own_result_among_bad_ones(score, predictor, ages):
    people = [YOUNG | {"Age": 30, "MTRANS": "Bike;x"} if age == "shifted" else YOUNG | {"Age": age} for age in ages]
    rows = score(as_csv(people).replace(";", ","), RISK)
    for row, result in zip(rows, predictor.predict_many(RISK, people), strict=True):
        if hasattr(result, "errors"):
            assert row["error"]
            assert row["prediction"] == row["probability_obese"] == row["elevated"] == ""
        else:
            assert float(row["probability_obese"]) == result.probabilities["obese"]
            assert (row["elevated"], row["error"]) == (str(result.elevated), "")


def test_columns_come_in_order_and_an_earlier_result_is_kept(score):
    [row] = score(as_csv([YOUNG | {"prediction": "old"}]), RISK)
    ours = ["prediction", "probability_not_obese", "probability_obese", "elevated", "error"]
    ours += ["model_name", "model_version", "model_trained_on", "base_rate", "threshold"]
    assert list(row) == [*YOUNG, "input_prediction", *ours]


def test_memory_does_not_grow_with_the_file(tmp_path):
    (_, small, _), (status, large, _) = (measured(tmp_path, as_csv(ROWS * pairs)) for pairs in (1000, 25_000))
    assert status == 0
    assert large < small + 10


@pytest.mark.parametrize("kind", ["csv.gz", "parquet"])
def test_long_notes_need_no_more_memory(tmp_path, kind):
    people = [ROWS[1] | {f"note_{number}": "a" * 100_000 for number in range(3)}] * 512
    header, row = as_csv(people[:1]).encode().splitlines(keepends=True)
    content = pd.DataFrame(people).to_parquet() if kind == "parquet" else gzip.compress(header + row * len(people), 1)
    status, megabytes, _ = measured(tmp_path, content, "out.parquet")
    assert (status, megabytes < 400) == (0, True)


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_workers_give_the_same_file_and_closing_lines(tmp_path, output):
    people = [YOUNG | {"id": number, "Age": 18 + number % 25} for number in range(5000)]
    pd.DataFrame(people).to_parquet(tmp_path / "in")

    def scored(workers):
        finished = run("weighpoint", "score", RISK, "in", "-o", output, "--workers", workers, cwd=tmp_path)
        return finished.returncode, finished.stderr, (tmp_path / output).read_bytes()

    assert (alone := scored("1")) == scored("2")
    assert alone[1].startswith("4,600 rows scored, 400 failed")
