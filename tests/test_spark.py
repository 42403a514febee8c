import os
import re
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import SparkSession
from pyspark.sql.types import StringType, StructField, StructType

from tests.files.test_logs import LOG, PROGRESS
from tests.support import DIET, LEVEL, MAN, PATIENT, ROOT, as_csv, program, run
from weighpoint import WeighpointError
from weighpoint.spark import SparkScorer


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spark")


@pytest.fixture(scope="module")
def spark(folder):
    """Java takes relative paths from the folder that it starts in."""
    program("java")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {"spark.ui.enabled": "false", "spark.sql.files.maxPartitionBytes": "32k"}
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session
        java = session.sparkContext._gateway.proc
        java.stdin.close()  # which ends it
        java.wait(30)


def test_the_docs_example_gives_the_rows_that_score_gives(spark, folder):
    changes = [{}, {"age": 2}, {"job": "pilot"}, {"lunch_time": "1:00"}, {"smokes": ""}, {"height_cm": ""}]
    people = [{"id": f"{n:04}"} | PATIENT | {"weight_kg": 170 + n / 10} | changes[n % 6] for n in range(600)]
    (folder / "people.csv").write_text(as_csv(people).replace("weight_kg", "Weight (lb)"))
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/frames.md").read_text(), re.DOTALL)[2], {})
    run("weighpoint", "score", DIET, "people.csv", "-o", "expected.parquet", cwd=folder)

    def rows(name):  # Spark reads an empty cell as null
        table = pq.read_table(folder / name).sort_by("id")
        return [[(key, None if cell == "" else cell) for key, cell in row.items()] for row in table.to_pylist()]

    assert rows("scored") == rows("expected.parquet")
    assert pq.read_table(folder / "scored")["error"].null_count == 200
    assert len(list((folder / "scored").glob("*.parquet"))) > 2


def test_a_worker_loads_its_models_once_and_typed_columns_pass_through(spark, own_models):
    people = spark.createDataFrame([MAN | {"BMI": 1.5, "visits": [1, 2]}] * 12).repartition(6)
    scorer = SparkScorer(LEVEL, people.schema, "mine", models=own_models)

    def watched(batches):
        from weighpoint.spark import load_once

        before = load_once.cache_info().misses
        for batch in scorer(batches):
            load = f"{os.getpid()} {load_once.cache_info().misses - before}"
            yield batch.append_column("load", [load] * len(batch))

    rows = people.mapInArrow(watched, StructType([*scorer.schema, StructField("load", StringType())])).collect()
    assert {(row.model_name, row.bmi, row.input_BMI, *row.visits) for row in rows} == {("mine", 43.2, 1.5, 1, 2)}
    workers = {row.load.split()[0] for row in rows}
    assert sum(row.load.endswith(" 1") for row in rows) == 2 * len(workers) < len(rows)


def test_the_docs_log_gives_a_row_for_each_person(spark, folder, predictor):
    (folder / "weigh-ins.csv").write_text(as_csv(LOG))
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/frames.md").read_text(), re.DOTALL)[-1], {"spark": spark})
    expected = predictor.predict_frame(PROGRESS, pa.Table.from_pylist(LOG), id="user_id", as_of="2026-03-01")
    scored = pq.read_table(folder / "progress").sort_by("user_id")
    assert scored.drop_columns("left_out").to_pylist() == expected.drop_columns("left_out").to_pylist()


@pytest.mark.parametrize(
    ("weight", "as_of", "cause"), [("weight_kg", None, "as_of"), ("weight", "2026-03-01", "no unit")]
)
def test_what_one_persons_rows_cannot_show_is_asked_for_on_the_driver(weight, as_of, cause):
    schema = StructType([StructField(name, StringType()) for name in ("user_id", "date", weight)])
    with pytest.raises(WeighpointError, match=cause):
        SparkScorer(PROGRESS, schema, id="user_id", as_of=as_of)


def test_a_missing_column_is_found_on_the_driver():
    with pytest.raises(WeighpointError, match="lacks the columns Age"):
        SparkScorer(LEVEL, StructType([StructField(name, StringType()) for name in MAN if name != "Age"]))
