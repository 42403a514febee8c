"""Scoring on Spark, through `mapInArrow`, and a log through `applyInArrow`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import narwhals.stable.v2 as nw
import pyarrow as pa
from pyspark.sql.types import BooleanType, DateType, DoubleType, LongType, StringType, StructField, StructType

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.files.columns import Amounts
from weighpoint.files.parquet import ARROW_TYPES
from weighpoint.files.scorer import Scorer, scorer_for, wanted_for
from weighpoint.files.table import Table
from weighpoint.files.writer import kept_apart
from weighpoint.forms.units import KILOGRAM
from weighpoint.frames import as_table, frame_options, score_table
from weighpoint.models.folders import load_task

SPARK_TYPES = {str: StringType(), float: DoubleType(), int: LongType(), bool: BooleanType(), date: DateType()}

load_once = cache(load_task)
"""Spark unpickles a function for every task that it runs, but keeps its Python workers, and so their modules."""


class SparkScorer:
    """A function for `mapInArrow`, with the `schema` of its output, for a data frame of the given `schema`.

    A fault in the headings is raised here, on the driver. The folder `models` must be at that path on every worker.
    """

    def __init__(
        self,
        task: str,
        schema: StructType,
        model: str | None = None,
        *,
        models: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, str] | None = None,
        date_format: str | None = None,
        as_of: date | str | None = None,
        id: str | None = None,
    ) -> None:
        self._task, self._model, self._folder = task, model, Path(models).absolute() if models else None
        self._options, self._id = frame_options(columns, values, date_format, as_of), id
        scorer = self._scorer(Table(schema.names, lambda: iter(()), 0))
        self._is_log = scorer.description.is_log
        if self._is_log:
            self._check_log(scorer)
        kept = [schema[position] for position in scorer.kept]
        # To Spark, `BMI` and `bmi` are one name.
        names = kept_apart([each.name for each in kept], scorer.types, str.lower)
        own = [StructField(name, f.dataType, f.nullable, f.metadata) for name, f in zip(names, kept, strict=True)]
        self.schema = StructType([*own, *(StructField(name, SPARK_TYPES[kind]) for name, kind in scorer.types.items())])

    def _check_log(self, scorer: Scorer) -> None:
        """One person's rows cannot show what a whole log would."""
        if not (self._id and self._options.as_of):
            raise WeighpointError("On Spark, a log needs both id and as_of.")
        for name, column in scorer.description.columns.items():
            if isinstance(column, Amounts) and column.is_bare and column.question.unit is KILOGRAM:
                fix = self._options.mapping({column.heading: f"{scorer.description.wanted.measures[name]} (kg)"})
                raise UnusableFile(f"The heading {column.heading} states no unit. Give {fix}, or the true unit.")

    def _scorer(self, table: Table) -> Scorer:
        selection = load_once(self._task, self._folder).only(self._model)
        return scorer_for(selection, table, wanted_for(selection, self._options, self._id))

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """A partition's first batch stands for its table."""
        if self._is_log:
            raise WeighpointError("Score a log with groupBy(id).applyInArrow(scorer.person, scorer.schema).")
        scorer = None
        for batch in filter(len, batches):
            table = as_table(nw.from_native(pa.table(batch), eager_only=True))
            scorer = scorer or self._scorer(table)
            yield pa.record_batch([*batch.columns, *_added(scorer, table)], self.schema.names)

    @property
    def person(self) -> Callable[[pa.Table], pa.Table]:
        """For `applyInArrow`, on a log that is grouped by `id`. Spark would count a method's `self` as an argument."""
        return lambda rows: self._person(rows)

    def _person(self, rows: pa.Table) -> pa.Table:
        scorer = self._scorer(table := as_table(nw.from_native(rows, eager_only=True)))
        return pa.table([*(rows.column(at)[:1] for at in scorer.kept), *_added(scorer, table)], self.schema.names)


def _added(scorer: Scorer, table: Table) -> list[Any]:
    _, added = score_table(scorer, table)
    return [pa.array(added[heading], ARROW_TYPES[kind]) for heading, kind in scorer.types.items()]
