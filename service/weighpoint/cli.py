"""`weighpoint`."""

import argparse
import io
import os
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from weighpoint import __version__
from weighpoint.errors import WeighpointError
from weighpoint.files.options import TableOptions
from weighpoint.files.text import TextFile
from weighpoint.models.folders import load_task
from weighpoint.models.selection import Selection
from weighpoint.tasks import TASKS

MAX_WORKERS = 60  # as many as Windows allows


@contextmanager
def exit_on_fault() -> Iterator[None]:
    """What the user can mend is a message and status 2, not a traceback."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        sys.exit(141)
    except (WeighpointError, OSError) as fault:
        print(f"error: {fault}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def unwind_on_signals() -> None:
    """Stop as on Ctrl+C, so that temporary files and child processes are cleared away."""
    for stop in (signal.Signals[name] for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        if signal.getsignal(stop) is signal.SIG_DFL:  # `nohup` has its own wish
            signal.signal(stop, lambda number, _: sys.exit(128 + number))


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """The options behind `TableOptions.from_arguments`."""
    group = parser.add_argument_group("reading the file", "Options may be kept in a file, and given as @FILE.")
    text = "read the file's column THEIRS as the field OURS; repeat for more"
    group.add_argument("--column", metavar="THEIRS=OURS", action="append", default=[], help=text)
    text = "read the answer THEIRS as OURS, in every column or, as COLUMN:THEIRS=OURS, in one; repeat for more"
    group.add_argument("--value", metavar="THEIRS=OURS", action="append", default=[], help=text)
    group.add_argument("--encoding", metavar="NAME", help="such as windows-1256; default: told from the content")
    group.add_argument("--date-format", metavar="FORMAT", help="such as DD/MM/YYYY; default: as each column shows")
    text = "the day to count ages to, where no column gives one, or to score a log as of; default: the log's last"
    group.add_argument("--as-of", metavar="DATE", help=text)
    text = "read a workbook, Parquet file or log that needs over 400 MB"
    group.add_argument("--more-memory", action="store_true", help=text)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """With each `@FILE` replaced by the options in it. argparse's own way takes neither quotes nor other encodings."""
    words = []
    with exit_on_fault():
        for word in sys.argv[1:]:
            words += _options_in(Path(word[1:])) if word.startswith("@") else [word]
    return parser.parse_args(words)


def _options_in(path: Path) -> list[str]:
    words = []
    with closing(TextFile(io.BytesIO(path.read_bytes()))) as text:
        for number, line in enumerate(map(str.strip, text), 1):
            try:
                words += [] if line.startswith("#") else shlex.split(line.removesuffix("\\"))
            except ValueError:
                raise WeighpointError(f"Line {number} of {path} has a quote that is not closed.") from None
    return words


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="weighpoint", description="Predict obesity level and diet adherence.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True)

    serve = commands.add_parser(
        "serve", help="run the HTTP service", epilog="More settings are WEIGHPOINT_* variables."
    )
    serve.add_argument("--host", help="default: 127.0.0.1")
    serve.add_argument("--port", help="default: 8000")
    serve.add_argument("--workers", help="processes, one for each core; default: 1")
    serve.add_argument("--no-auth", action="store_const", const=True, help="serve beyond loopback without keys")
    serve.set_defaults(run=_serve)

    score = commands.add_parser("score", help="score each row of a CSV, Excel, JSON Lines or Parquet file")
    score.add_argument("task", choices=TASKS)
    score.add_argument("file", type=Path, help="or - for standard input")
    score.add_argument(
        "-o", "--output", metavar="OUT", type=Path, help=".csv, .jsonl or .parquet; default: standard output"
    )
    score.add_argument("--model", metavar="NAME")
    score.add_argument("--id", metavar="COLUMN", help="in a log of weigh-ins, the column that names the person")
    score.add_argument("--workers", metavar="N", type=int, default=1, help="processes, one for each core; default: 1")
    add_table_options(score)
    score.set_defaults(run=_score)
    for command in (serve, score):
        command.add_argument("--models", metavar="DIR", help="your own models, added to the bundled ones")
    return parser


def _serve(arguments: argparse.Namespace) -> int:
    from weighpoint.server.process import serve

    serve({name: value for name, value in vars(arguments).items() if value is not None and name != "run"})
    return 0


def _load(task: str, folder: str | None, model: str | None) -> Selection:
    return load_task(task, folder).only(model)


def _score(arguments: argparse.Namespace) -> int:
    from weighpoint.files.scoring import score_file
    from weighpoint.files.workers import collect_less

    if not 1 <= arguments.workers <= MAX_WORKERS:
        raise WeighpointError(f"--workers must be from 1 to {MAX_WORKERS}.")
    load = partial(_load, arguments.task, arguments.models or os.environ.get("WEIGHPOINT_MODELS"), arguments.model)
    options = TableOptions.from_arguments(arguments)
    unwind_on_signals()
    collect_less()
    tally = score_file(load, arguments.file, arguments.output, options, arguments.id, arguments.workers)
    print(tally, file=sys.stderr)
    return int(bool(tally.errors))


def main() -> None:
    arguments = parse_arguments(_parser())
    with exit_on_fault():
        sys.exit(arguments.run(arguments))
