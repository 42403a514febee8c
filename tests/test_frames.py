import datetime
import io
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.files.support import DIETER, LEVELS, ROWS
from tests.support import DIET, LEVEL, MAN, PATIENT, RISK, ROOT, YOUNG, as_csv, run
from weighpoint import WeighpointError

KINDS = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.Table.from_pylist}
PEOPLE = {
    LEVEL: [MAN, MAN | {"Age": 2}, MAN | {"Age": 15}],
    DIET: [PATIENT, PATIENT | {"job": "pilot"}, PATIENT | {"smokes": None, "job": None, "years_married": None}],
    RISK: [YOUNG, YOUNG | {"Gender": "?"}],
}


@pytest.mark.parametrize("task", PEOPLE)
def test_each_kind_of_frame_gets_the_columns_of_a_scored_file(predictor, tmp_path, task):
    run("weighpoint", "score", task, "-", "-o", tmp_path / "out.parquet", input=as_csv(PEOPLE[task]))
    own = list(PEOPLE[task][0])
    expected = pl.read_parquet(tmp_path / "out.parquet").drop(own)
    assert expected["error"].is_null().to_list()[:2] == [True, False]
    for make in KINDS.values():
        scored = predictor.predict_frame(task, frame := make(PEOPLE[task]))
        assert type(scored) is type(frame)
        assert pa.table(scored).select(own).equals(pa.table(frame))
        assert pa.table(scored).drop_columns(own).to_pylist() == expected.to_dicts()
        assert pl.DataFrame(pa.table(scored)).drop(own).schema == expected.schema


@pytest.mark.parametrize("index", [[7, 7], ["b", "a"], pd.MultiIndex.from_tuples([(1, "x"), (0, "y")])])
def test_the_index_is_kept_and_the_frame_is_left_alone(predictor, index):
    frame = pd.DataFrame(ROWS, index=index).assign(bmi="theirs")
    frame[0] = "a heading that is no text"
    before = frame.copy()
    scored = predictor.predict_frame(LEVEL, frame)
    assert scored.index.equals(frame.index)
    assert (list(scored.prediction), list(scored.bmi), list(scored.input_bmi)) == (LEVELS, [43.2, 21.8], ["theirs"] * 2)
    assert frame.equals(before)


def test_gaps_and_types_as_pandas_has_them(predictor):
    frame = pd.DataFrame([DIETER] * 2).assign(
        smokes=pd.array([True, pd.NA], "boolean"),
        years_married=pd.array([3, pd.NA], "Int64"),
        job=pd.Categorical(["private", np.nan]),
        exercises=[1.0, np.nan],
        lunch_time=[datetime.time(13), pd.NaT],
        bed_time=pd.to_timedelta(["24:30:00", None]),
        wake_time=pd.to_datetime(["07:15", None], format="%H:%M"),
    )
    answered = {"smokes": True, "years_married": 3, "job": "private", "exercises": True}
    answered |= {"lunch_time": "13:00", "bed_time": "00:30", "wake_time": "07:15"}
    expected = [reply.probabilities["adherent"] for reply in predictor.predict_many(DIET, [DIETER | answered, DIETER])]
    assert list(predictor.predict_frame(DIET, frame).probability_adherent) == expected


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_a_frame_of_no_rows_or_of_many(predictor, make):
    frame = make([MAN | {"Weight": 50 + number / 100} for number in range(11_000)])
    bmis = pa.table(predictor.predict_frame(LEVEL, frame))["bmi"].to_pylist()
    assert (len(bmis), bmis[-1], bmis) == (11_000, 49.4, sorted(bmis))
    assert pa.table(predictor.predict_frame(LEVEL, frame[:0])).schema.field("bmi").type == pa.float64()


def test_a_fault_in_the_headings_names_the_argument_that_mends_it(predictor):
    frame = pd.read_csv(io.StringIO(as_csv([MAN]).replace("Age", "Edad")))
    with pytest.raises(WeighpointError, match=r"lacks the columns Age.*columns="):
        predictor.predict_frame(LEVEL, frame)
    with pytest.raises(TypeError, match="predict_frame"):
        predictor.predict_many(LEVEL, frame)


def test_what_is_no_usable_frame_or_mapping_is_refused(predictor):
    frame = pd.DataFrame([MAN])
    for twice in (pd.concat([frame, frame.Age], axis=1), pa.table(frame).append_column("Age", [[1]])):
        with pytest.raises(WeighpointError, match="several columns named Age"):
            predictor.predict_frame(LEVEL, twice)
    with pytest.raises(WeighpointError, match="Collect a lazy frame"):
        predictor.predict_frame(LEVEL, pl.LazyFrame([MAN]))
    with pytest.raises(WeighpointError, match="Gender:1"):
        predictor.predict_frame(LEVEL, frame, values={"Gender": {1: "Male"}})


def test_an_array_in_a_cell_fails_just_its_row(predictor):
    frame = pd.DataFrame([MAN, MAN | {"Weight": np.array([70, 80])}, MAN | {"Gender": np.array([])}])
    assert list(predictor.predict_frame(LEVEL, frame).error.notna()) == [False, True, True]


def test_a_unit_holds_for_a_numpy_float_in_a_column_of_objects(predictor):
    frame = pd.DataFrame([{"Gender": "Female", "Age": 45, "Height": 1.63, "Weight (lb)": 130.0}])
    assert predictor.predict_frame(LEVEL, frame.iloc[0].to_frame().T).bmi[0] == 22.2


def test_a_frame_of_bare_pounds_is_refused(predictor):
    with pytest.raises(WeighpointError, match=r'columns={"Weight": "weight \(lb\)"}'):
        predictor.predict_frame(LEVEL, pd.DataFrame([MAN] * 5))


def test_numbered_columns_can_be_mapped(predictor):
    columns = dict(enumerate(["Gender", "Age", "Height", "Weight"]))
    assert predictor.predict_frame(LEVEL, pd.DataFrame([["Male", 31, 180, 140]]), columns=columns).bmi[0] == 43.2


@pytest.mark.parametrize("place", [0, 1])
def test_the_docs_examples_print_what_they_say(capsys, place):
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/frames.md").read_text(), re.DOTALL)[place]
    exec(code, {})
    assert capsys.readouterr().out.strip() == re.search(r"# prints (.*)", code)[1]
