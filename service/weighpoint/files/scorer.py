"""The one way from a table's cells to its results, for files and for data frames."""

from collections.abc import Mapping, Sequence

from weighpoint.errors import FieldError, field_error
from weighpoint.files.columns import Columns
from weighpoint.files.layout import Ambiguous, Cells, Layout
from weighpoint.files.options import TableOptions
from weighpoint.files.results import ResultColumns
from weighpoint.models.selection import Selection
from weighpoint.tasks.reply import Rejection, Reply


def columns_for(selection: Selection, options: TableOptions) -> Columns:
    form, extras = selection.task.form, [extra.name for extra in selection.default.card.extras]
    return Columns(form, form.required(), options=options, extras=extras)


class Scorer:
    """Raises `UnusableFile` if no model could take any row of a table with this layout."""

    def __init__(self, selection: Selection, columns: Columns, layout: Layout) -> None:
        self._selection, self._columns, self._layout = selection, columns, layout
        self._is_at_top = True
        self.added = ResultColumns(selection.task)
        present, default = layout.sources.keys(), selection.default
        cards = [
            model.card
            for model in selection.candidates
            if present >= set(model.card.needs)
            and (model is default or present & selection.task.routing[model.card.name])
        ]
        if not cards:
            raise columns.lacking(name for name in default.card.needs if name not in present)
        missed = {
            each.name for card in cards for each in card.features if each.stand_in is None and each.name in card.factors
        }
        self.absent = [name for name in layout.absent if name in missed]
        """The answers that a model would look at, and that have no column."""

    def run(self, cells: Cells, problems: Sequence[str | None] = ()) -> Sequence[Reply | Rejection]:
        """`problems` says why a row cannot be trusted: answers that have shifted may well look valid."""
        if self._is_at_top:
            self._is_at_top = False
            top = {position: cells[position][0] for position in self._layout.used}
            self._columns.refuse_a_row_of_units(self._layout, top, "under")
        results = self._selection.run(forms := self._layout.forms(cells))
        for form, result in zip(forms, results, strict=True):
            if type(result) is Rejection:
                result.errors[:] = [_with_its_cause(error, form) for error in result.errors]
        for place, problem in enumerate(problems):
            if problem:
                results[place] = Rejection(errors=[field_error(None, problem, "bad_row")])
        return results


def _with_its_cause(error: FieldError, form: Mapping[str, object]) -> FieldError:
    cell = form.get(name := error["pointer"][2:])
    return field_error(name, str(cell), "ambiguous_unit") if isinstance(cell, Ambiguous) else error
