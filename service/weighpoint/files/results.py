"""Replies as a table's columns, which follow from the task's reply model."""

from collections.abc import Sequence
from typing import Any

from weighpoint.errors import InvalidAnswers
from weighpoint.tasks.flattening import Part, flatten
from weighpoint.tasks.reply import Rejection, Reply
from weighpoint.tasks.task import Task


class ResultColumns:
    """A nested field is `outer_inner`. A list is its items with spaces between, and a list's `code` takes its name."""

    def __init__(self, task: Task[Any]) -> None:
        self._labels = list(task.labels)
        self._paths = {_heading(path): path for part in flatten(task.reply) for path in part.leaves()}
        types = {name: str if _is_list(path) else path[-1].kind for name, path in self._paths.items()}
        verdicts = {heading: kind for heading, kind in types.items() if kind is bool}
        probabilities = {f"probability_{label}": float for label in self._labels}
        self.types: dict[str, type] = {"prediction": str, **probabilities, **verdicts, "error": str, **types}

    def of(self, results: Sequence[Reply | Rejection]) -> dict[str, list[Any]]:
        """A rejected row has its `error` and the fields that a rejection shares with a reply: its cautions."""
        rows = list(map(vars, results))
        fields = {name: [row.get(name) for row in rows] for name in {path[0].name for path in self._paths.values()}}
        columns = {heading: _values(fields[path[0].name], path) for heading, path in self._paths.items()}
        columns["error"] = [str(InvalidAnswers(row["errors"])) if "errors" in row else None for row in rows]
        probabilities = [row.get("probabilities") for row in rows]
        for label in self._labels:
            columns[f"probability_{label}"] = [each and each[label] for each in probabilities]
        return {heading: columns[heading] for heading in self.types}


def _is_list(path: Sequence[Part]) -> bool:
    return any(part.is_list for part in path)


def _heading(path: Sequence[Part]) -> str:
    heading = "_".join(part.name for part in path)
    return heading.removesuffix("_code") if _is_list(path[:-1]) else heading


def _values(fields: list[Any], path: Sequence[Part]) -> list[Any]:
    """From the value of the path's first field in each row to that of its last."""
    if path[0].is_list:
        return [" ".join(map(_item, _within(items, path))) if items else None for items in fields]
    return _within(fields, path)


def _within(models: list[Any], path: Sequence[Part]) -> list[Any]:
    if len(path) == 1:
        return models
    name = path[1].name
    return _values([model and getattr(model, name) for model in models], path[1:])


def _item(value: object) -> str:
    """A gap keeps its place, so that the columns of one list stay in step."""
    return "null" if value is None else str(value)
