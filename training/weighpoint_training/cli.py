"""`weighpoint-train`."""

import argparse
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weighpoint.cli import add_table_options, exit_on_fault, parse_arguments
from weighpoint.errors import WeighpointError
from weighpoint.files.options import TableOptions
from weighpoint.tasks import TASKS
from weighpoint.tasks.task import Task
from weighpoint_training import history

if TYPE_CHECKING:
    from weighpoint_training.own_data.own_file import OwnFile

STUDIES = ("attention-bilstm", "knn", "smote-imbalance", "synthetic-data", "diet-adherence")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="weighpoint-train", description="Check, correct and train models.")
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: Callable[[argparse.Namespace], int], text: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        added.add_argument("task", choices=TASKS)
        added.set_defaults(run=run)
        return added

    evaluate = command("evaluate", _evaluate, "check served models on your own people")
    calibrate = command("calibrate", _calibrate, "correct a served model's chances on your own people")
    fit = command("fit", _fit, "train a task's models into a folder that `weighpoint serve` can load")
    for each in (evaluate, calibrate, fit):
        each.add_argument(
            "--data",
            metavar="FILE",
            type=Path,
            required=each is not fit,
            help="your labelled table, or log of weigh-ins",
        )
        whose = each.add_mutually_exclusive_group()
        whose.add_argument("--id", metavar="COLUMN", help="the column that names the person")
        whose.add_argument("--one-row-each", action="store_true", help="each row is a different person")
        each.add_argument("--outcome", metavar="TEXT", help="what the label means, for the report and the card")
        each.add_argument("--skip-bad-rows", action="store_true", help="list bad rows, and go on without them")
        add_table_options(each)
    evaluate.add_argument("--model", metavar="NAME", nargs="+", action="extend", default=[], help="only these models")
    calibrate.add_argument("--model", metavar="NAME", help="this model, and not the default")
    fit.add_argument("--model", metavar="NAME", help="only this model")
    for each in (evaluate, calibrate):
        each.add_argument("--models", metavar="DIR", type=Path, help="a folder of your own models, as for `serve`")
    text = "a column of --data to offer as a predictor of your own; repeat for more"
    fit.add_argument("--extra", metavar="COLUMN", action="append", default=[], help=text)
    text = "vouch that a column which all but gives the label away is known before the outcome"
    fit.add_argument("--trust", metavar="COLUMN", action="append", default=[], help=text)

    restore = command("restore", _restore, "bring back a task's models as they were before the last run")
    restore.add_argument("--state", metavar="N", type=int, help="an earlier state: a number under DIR/TASK/.history")

    study = commands.add_parser("study", help="rerun a published study, into tables and figures")
    study.add_argument("name", choices=STUDIES)
    study.add_argument("--quick", action="store_true", help="a short run that only shows that it works")
    study.add_argument("--data", metavar="FILE", type=Path, help="smote-imbalance: your own table")
    study.add_argument("--target", metavar="COLUMN", help="smote-imbalance: its column with two classes")
    study.set_defaults(run=_study)
    for each in (evaluate, calibrate, fit, restore, study):
        text = "the folder for the report" if each in (evaluate, study) else "your folder of models"
        each.add_argument("--out", metavar="DIR", type=Path, required=True, help=text)
    return parser


# Each command imports its own modules, so that `--help` is quick and works without the train extra.


def _own_file(arguments: argparse.Namespace) -> "OwnFile":
    from weighpoint_training.own_data.own_file import OwnFile

    if not (arguments.id or arguments.one_row_each):
        raise WeighpointError(
            "Say whose each row is, so that each person counts once: give --id COLUMN, or else --one-row-each if "
            "nobody has more than one."
        )
    options = TableOptions.from_arguments(arguments)
    return OwnFile(arguments.data, arguments.id, options, arguments.skip_bad_rows, arguments.outcome)


def _evaluate(arguments: argparse.Namespace) -> int:
    from weighpoint_training.own_data.evaluate import evaluate
    from weighpoint_training.own_data.recipes import recipe_for

    return evaluate(recipe_for(arguments.task), arguments.models, arguments.model, _own_file(arguments), arguments.out)


def _calibrate(arguments: argparse.Namespace) -> int:
    from weighpoint_training.own_data.calibrate import calibrate
    from weighpoint_training.own_data.recipes import recipe_for

    return calibrate(recipe_for(arguments.task), arguments.models, arguments.model, _own_file(arguments), arguments.out)


def _fit(arguments: argparse.Namespace) -> int:
    from weighpoint_training.own_data.fit import fit
    from weighpoint_training.own_data.recipes import recipe_for

    if arguments.data:
        recipe, file = recipe_for(arguments.task), _own_file(arguments)
        return fit(recipe, file, arguments.model, arguments.extra, arguments.trust, arguments.out)
    about_a_file = (
        vars(arguments)[name] for name in ("extra", "trust", "id", "one_row_each", "outcome", "skip_bad_rows")
    )
    if any(about_a_file) or TableOptions.from_arguments(arguments) != TableOptions():
        raise WeighpointError("Options for reading a file need --data.")
    return _fit_bundled(TASKS[arguments.task], arguments.model, arguments.out)


def _fit_bundled(task: Task[Any], model: str | None, out: Path) -> int:
    from weighpoint_training.folder import FailedGate, build, install

    print(f"Training {task.name}...", file=sys.stderr)
    status, passed = 0, []
    for candidate in import_module(f"weighpoint_training.recipes.{task.name.replace('-', '_')}").fit(model):
        try:
            passed.append(build(task, candidate))
        except FailedGate as failure:
            print(failure, file=sys.stderr)
            status = 1
    if passed:
        with history.changing(out / task.name):
            headlines = {install(task, built, out): built.card.metrics[0] for built in passed}
        for folder, headline in headlines.items():
            print(f"Wrote {folder}: {headline.name} {headline.value:.3f} on {headline.data}.")
    return status


def _restore(arguments: argparse.Namespace) -> int:
    state, kept = history.restore(arguments.out / arguments.task, arguments.state)
    print(f"Restored {state}." + (f" What it replaced is kept in {kept}." if kept else ""))
    return 0


def _study(arguments: argparse.Namespace) -> int:
    from weighpoint_training.studies import Run

    if (arguments.data or arguments.target) and not (
        arguments.data and arguments.target and arguments.name == "smote-imbalance"
    ):
        raise WeighpointError("--data and --target go together, and with smote-imbalance alone.")
    run = Run(arguments.out / arguments.name, arguments.quick, arguments.data, arguments.target)
    import_module(f"weighpoint_training.studies.{arguments.name.replace('-', '_')}").study(run)
    print(f"Wrote {run.folder}.")
    return 0


def main() -> None:
    arguments = parse_arguments(_parser())
    with exit_on_fault():
        try:
            from sklearn.exceptions import ConvergenceWarning
            from threadpoolctl import threadpool_limits
        except ModuleNotFoundError:
            raise WeighpointError('Training needs the train extra: pip install ".[train]"') from None
        warnings.simplefilter("ignore", ConvergenceWarning)  # iterations are capped on purpose
        arguments.out.mkdir(parents=True, exist_ok=True)
        with threadpool_limits(1):  # sums then add up in the same order on every machine
            sys.exit(arguments.run(arguments))
