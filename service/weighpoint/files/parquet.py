"""Parquet, which needs the `parquet` extra. Its columns stay in Arrow unless they are read, or written as text."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from weighpoint.errors import UnusableFile
from weighpoint.files.options import MORE_MEMORY
from weighpoint.files.parquet_pages import unpacked_bytes
from weighpoint.files.table import BYTES_PER_CELL, ROWS_PER_CHUNK, Cells, Chunk, Table, as_text, bounded

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ModuleNotFoundError:
    raise UnusableFile('Parquet needs the parquet extra: pip install ".[parquet]"') from None

ROWS_PER_READ = 16  # a file does not say how long its rows are, and one of 1 MiB may take a few bits there
MAX_COLUMNS = 2000
MAX_ROW_MIB, MAX_FOOTER_MIB, MAX_PAGE_MIB, MAX_PAGES_MIB = 0.5, 8, 24, 48
ROW_GROUP_BYTES = 16 * 2**20
MAX_ARRAYS = 50_000  # in a wide table's short chunks, the arrays outweigh their cells
ARROW_TYPES = {str: pa.string(), float: pa.float64(), int: pa.int64(), bool: pa.bool_(), datetime.date: pa.date32()}


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError, RecursionError) as error:
        # Its message may quote a cell.
        raise UnusableFile(f"The file is not Parquet that can be read ({type(error).__name__}).") from None


class ArrowCells:
    def __init__(self, batch: pa.RecordBatch) -> None:
        self.batch = batch

    def __getitem__(self, position: int) -> Sequence[Any]:
        column = self.batch.column(position)
        with _faults_named():
            if pa.types.is_timestamp(column.type) and column.type.unit == "ns":  # which Python's own cannot hold
                try:
                    column = column.cast(pa.timestamp("us", column.type.tz))
                except pa.ArrowInvalid:
                    column = column.cast(pa.string())
            cells: list[Any] = column.to_pylist()
        return cells


def read_parquet(file: IO[bytes], more_memory: bool) -> Table:
    with _faults_named():
        # As nanoseconds, the INT96 timestamps of Spark and Hive would wrap round outside the years 1678 to 2261.
        parquet = pq.ParquetFile(file, pre_buffer=False, buffer_size=2**12, coerce_int96_timestamp_unit="us")
        schema = parquet.schema_arrow
        if not more_memory and (excess := _excess(file, parquet.metadata)):
            raise UnusableFile(f"The file has {excess}. {MORE_MEMORY}")

    def size(batch: pa.RecordBatch) -> int:
        if (held := batch.get_total_buffer_size()) > ROWS_PER_READ * MAX_ROW_MIB * 2**20 and not more_memory:
            raise UnusableFile(f"The file has rows of over {MAX_ROW_MIB} MiB. {MORE_MEMORY}")
        return int(held + BYTES_PER_CELL * len(batch) * len(schema))

    def chunks() -> Iterator[Chunk]:
        line = 1
        with _faults_named():
            batches = parquet.iter_batches(ROWS_PER_READ, use_threads=False)
            for batch in map(pa.concat_batches, bounded(batches, size, ROWS_PER_CHUNK // ROWS_PER_READ)):
                yield Chunk(range(line, line := line + len(batch)), ArrowCells(batch))

    return Table(schema.names, chunks, parquet.metadata.num_rows, schema=schema)


def _excess(file: IO[bytes], metadata: pq.FileMetaData) -> str | None:
    """Reading takes memory for the footer, for each column, and for a page of each."""
    if metadata.num_columns > MAX_COLUMNS:
        return f"over {MAX_COLUMNS:,} columns"
    if metadata.serialized_size > MAX_FOOTER_MIB * 2**20:
        return f"a footer of over {MAX_FOOTER_MIB} MiB"
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        if group.total_byte_size > MAX_PAGE_MIB * 2**20:
            pages = [unpacked_bytes(file, group.column(at)) / 2**20 for at in range(group.num_columns)]
            if max(pages) > MAX_PAGE_MIB or sum(pages) > MAX_PAGES_MIB:
                return f"pages that unpack to over {MAX_PAGE_MIB} MiB in one column, or {MAX_PAGES_MIB} MiB in all"
    return None


def output_schema(names: list[str], theirs: pa.Schema | None, kept: Sequence[int], ours: Sequence[type]) -> pa.Schema:
    """The user's columns keep their types if they came from Parquet, and are text otherwise."""
    own = [theirs.field(position) if theirs else pa.field("", pa.string()) for position in kept]
    fields = [*own, *(pa.field("", ARROW_TYPES[kind]) for kind in ours)]
    # pandas finds its index by its metadata. Spark's lists the columns, and would hide ours.
    pandas = theirs and len(kept) == len(theirs) and (theirs.metadata or {}).get(b"pandas")
    return pa.schema(map(pa.Field.with_name, fields, names), {b"pandas": pandas} if pandas else None)


def as_batch(schema: pa.Schema, own: Cells, added: Sequence[Sequence[Any]]) -> pa.RecordBatch:
    if isinstance(own, ArrowCells):
        return pa.record_batch([*own.batch.columns, *added], schema=schema)
    columns = [
        [None if cell is None else as_text(cell) for cell in own[at]] if kind == pa.string() else own[at]
        for at, kind in enumerate(schema.types[: -len(added)])
    ]
    return pa.record_batch([*columns, *added], schema=schema)


class ParquetWriter:
    """Gathers batches into row groups."""

    def __init__(self, file: IO[bytes], schema: pa.Schema) -> None:
        self._writer = pq.ParquetWriter(file, schema)
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0

    def write(self, batch: pa.RecordBatch) -> None:
        self._waiting.append(batch)
        self._waiting_bytes += batch.nbytes
        if self._waiting_bytes > ROW_GROUP_BYTES:
            self._flush()
        elif len(self._waiting) * batch.num_columns > MAX_ARRAYS:
            self._waiting = [pa.concat_batches(self._waiting)]

    def _flush(self) -> None:
        waiting, self._waiting, self._waiting_bytes = self._waiting, [], 0
        if waiting:
            self._writer.write_table(pa.Table.from_batches(waiting))

    def close(self) -> None:
        with self._writer:
            self._flush()
