import datetime
import io
import json
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.files.support import LEVELS, ROWS, outcomes
from tests.support import BIN, LEVEL, MAN, as_csv, run
from weighpoint import WeighpointError
from weighpoint.files import parquet
from weighpoint.files.parquet_pages import unpacked_bytes


def test_columns_keep_their_types_and_values(score, tmp_path):
    own = {
        "id": pa.array([2**62 + 1, None]),
        "seen": pa.array([datetime.datetime(2026, 1, 2, 3, 4, 5, 6)] * 2, pa.timestamp("ns", "Europe/Paris")),
        "fee": pa.array([Decimal("1.10"), None]),
        "ward": pa.array(["=a", "b"]).dictionary_encode(),
        "visits": pa.array([[{"on": datetime.date(2026, 1, 2)}], []]),
        "photo": pa.array([b"\xff", None]),
    }
    table = pa.table(own | pa.Table.from_pylist([MAN, MAN | {"Age": 2}]).to_pydict())
    pq.write_table(table, source := tmp_path / "in")
    scored = pq.read_table(score.into("out.parquet", source.read_bytes()))
    assert scored.select(table.column_names).equals(table)
    assert scored["prediction"].to_pylist() == [LEVELS[0], None]
    assert scored[f"probability_{LEVELS[0]}"].type == pa.float64()
    assert score(source.read_bytes())[0]["photo"] == "ff"
    first, _ = score.into("out.jsonl", source.read_bytes()).read_text().splitlines()
    assert json.loads(first)["visits"] == [{"on": "2026-01-02"}]


def test_pandas_finds_its_index_again(score):
    scored = pd.read_parquet(score.into("out.parquet", pd.DataFrame(ROWS).set_index("name").to_parquet()))
    assert scored["prediction"].to_dict() == {"José": LEVELS[0], "Ann, B": LEVELS[1]}


def test_text_stays_text(score):
    scored = pq.read_table(score.into("out.parquet", as_csv([{"id": "007"} | MAN])))
    assert (scored["id"].to_pylist(), scored["prediction"].to_pylist()) == (["007"], LEVELS[:1])


def test_without_the_extra_the_message_names_it():
    code = "import sys; sys.modules['pyarrow'] = None; from weighpoint.cli import main; main()"
    finished = run("python", "-c", code, "score", LEVEL, "-", input="PAR1\x15")
    assert (finished.returncode, "parquet extra" in finished.stderr) == (2, True)


def saved(own, **options):
    pq.write_table(pa.table(pa.Table.from_pylist(ROWS).to_pydict() | own), file := io.BytesIO(), **options)
    return file.getvalue()


def test_columns_that_only_pass_through_are_not_changed(score):
    far = datetime.datetime(9999, 12, 31)
    content = saved({"valid_to": [far, None]}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert pq.read_table(score.into("out.parquet", content))["valid_to"].to_pylist() == [far, None]
    assert score(content)[0]["valid_to"] == "9999-12-31 00:00:00"
    risk = pd.Categorical(["high", "low"] * 600, ["low", "mid", "high"], ordered=True)
    scored = pd.read_parquet(score.into("out.parquet", pd.DataFrame(ROWS * 600).assign(risk=risk).to_parquet()))
    assert scored.risk.array.equals(risk)
    assert list(scored.risk.cat.categories) == ["low", "mid", "high"]


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_nanoseconds_need_no_pandas(tmp_path, output):
    (tmp_path / "in").write_bytes(saved({"loaded": (loaded := pa.array([1_123_456_789, None], pa.timestamp("ns")))}))
    (tmp_path / "pandas.py").write_text("raise ImportError")
    finished = run("python", "-m", "weighpoint", "score", LEVEL, "in", "-o", output, cwd=tmp_path)
    assert finished.returncode == 0
    if output == "out.csv":
        assert ",1970-01-01 00:00:01.123456789," in (tmp_path / output).read_text()
    else:
        assert pq.read_table(tmp_path / output)["loaded"].chunk(0).equals(loaded)


@pytest.mark.parametrize("rows", [2, 20_000])
def test_a_full_disk_is_one_line_and_status_2(tmp_path, rows):
    (tmp_path / "in").write_text(as_csv([ROWS[1] | {"note": f"{number}" * 200} for number in range(rows)]))
    finished = run("sh", "-c", f"ulimit -f 2; {BIN}/weighpoint score {LEVEL} in -o out.parquet", cwd=tmp_path)
    [line] = finished.stderr.splitlines()
    assert (finished.returncode, "File too large" in line, (tmp_path / "out.parquet").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [
        ("MAX_COLUMNS", 3, "over 3 columns"),
        ("MAX_FOOTER_MIB", 0, "a footer"),
        ("MAX_PAGE_MIB", 0, "pages that unpack"),
        ("MAX_ROW_MIB", 0, "rows of over"),
    ],
)
def test_a_file_past_a_limit_needs_more_memory(score, monkeypatch, limit, most, cause):
    monkeypatch.setattr(parquet, limit, most)
    with pytest.raises(WeighpointError, match=f"{cause}.*--more-memory"):
        score(saved({}))
    assert outcomes(score(saved({}), more_memory=True)) == LEVELS


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize(("rows_per_page", "use_dictionary"), [(100, False), (1000, False), (100, True)])
def test_pages_are_measured_and_not_their_row_group(version, rows_per_page, use_dictionary):
    options = {"write_batch_size": rows_per_page, "use_dictionary": use_dictionary, "data_page_version": version}
    notes = pa.table({"note": [f"{number:096}" for number in range(1000)]})
    pq.write_table(notes, file := io.BytesIO(), data_page_size=1, write_page_checksum=True, **options)
    expected = 100 * (1000 if use_dictionary else rows_per_page)
    assert unpacked_bytes(file, pq.read_metadata(file).row_group(0).column(0)) == pytest.approx(expected, rel=0.01)
