"""Tables and figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from weighpoint.card import Metric


@contextmanager
def figure(path: Path, rows: int = 1, columns: int = 1, size: tuple[float, float] = (6, 4.2)) -> Iterator[Any]:
    """Axes that are saved on leaving. `size` is that of each panel."""
    drawing = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    yield drawing.subplots(rows, columns)
    path.parent.mkdir(parents=True, exist_ok=True)
    drawing.savefig(path, dpi=90)


def heatmap(axes: Any, table: pd.DataFrame, title: str, **style: Any) -> Any:
    axes.set_title(title)
    axes.set_xticks(range(table.shape[1]), [str(name)[:20] for name in table.columns], rotation=90)
    axes.set_yticks(range(table.shape[0]), [str(name)[:20] for name in table.index])
    return axes.imshow(table, **style)


def markdown(table: pd.DataFrame) -> str:
    return str(table.fillna("").to_markdown(index=False, disable_numparse=True))


def three_places(number: float) -> str:
    return format(number, "z.3f")  # never -0.000


def with_interval(metric: Metric) -> str:
    interval = f" ({' to '.join(map(three_places, metric.interval))})" if metric.interval else ""
    return three_places(metric.value) + interval
