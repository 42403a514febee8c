"""`weighpoint`."""

import argparse
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from weighpoint import __version__
from weighpoint.errors import WeighpointError
from weighpoint.folders import load_one
from weighpoint.tasks import TASKS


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


def add_column_option(parser: argparse.ArgumentParser) -> None:
    text = "read the file's column THEIRS as the field OURS; repeat for more"
    parser.add_argument("--column", metavar="THEIRS=OURS", action="append", default=[], help=text)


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

    score = commands.add_parser("score", help="score each row of a CSV, TSV, Excel or JSON Lines file")
    score.add_argument("task", choices=TASKS)
    score.add_argument("file", type=Path, help="or - for standard input")
    score.add_argument("-o", "--output", metavar="OUT", type=Path, help=".csv or .jsonl; default: standard output")
    score.add_argument("--model", metavar="NAME")
    add_column_option(score)
    score.set_defaults(run=_score)
    for command in (serve, score):
        command.add_argument("--models", metavar="DIR", help="your own models, added to the bundled ones")
    return parser


def _serve(arguments: argparse.Namespace) -> int:
    from weighpoint.server.process import serve

    serve({name: value for name, value in vars(arguments).items() if value is not None and name != "run"})
    return 0


def _score(arguments: argparse.Namespace) -> int:
    from weighpoint.files.scoring import score_file

    model = load_one(arguments.task, arguments.model, arguments.models or os.environ.get("WEIGHPOINT_MODELS"))
    gc.freeze()  # or collections, the last at exit too, walk all that was imported
    tally = score_file(model, arguments.file, arguments.output, arguments.column)
    print(tally, file=sys.stderr)
    return int(tally.failed > 0)


def main() -> None:
    arguments = _parser().parse_args()
    with exit_on_fault():
        sys.exit(arguments.run(arguments))
