import io

import openpyxl

from tests.support import BIN, LEVEL, MAN, as_csv, run
from weighpoint.files.description import describe
from weighpoint.files.reader import open_table

ROWS = [{"name": "José"} | MAN, {"name": "Ann, B"} | MAN | {"Weight": 70.5}]
LEVELS = ["Obesity_Type_III", "Normal_Weight"]
CLEAN, SEMICOLONS = as_csv(ROWS), as_csv(ROWS, delimiter=";")
DIETER = {"sex": "female", "age": 34, "height_cm": 163, "weight_kg": 88, "referral_reason": "weight_loss"}


def workbook(*sheets, **stray):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for place, value in stray.items():
        sheet[place] = value
    book.save(saved)
    return saved.getvalue()


def cells(people):
    return [list(people[0]), *(list(person.values()) for person in people)]


def outcomes(rows):
    return [row["prediction"] for row in rows]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def first_chunk(folder, content, wanted):
    """With the description of its table."""
    (folder / "in").write_bytes(as_bytes(content))
    with open_table(folder / "in", wanted) as table:
        return describe(table, wanted), next(table.chunks())


def measured(folder, content, output="out.csv"):
    """The exit status of `weighpoint score`, the peak megabytes of its largest process, and what it said."""
    (folder / "in").write_bytes(as_bytes(content))
    command = [BIN / "weighpoint", "score", LEVEL, folder / "in", "-o", folder / output]
    watch = "import os, subprocess, sys; _, status, used = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0); "
    watch += "print(os.waitstatus_to_exitcode(status), used.ru_maxrss)"
    finished = run("python", "-c", watch, *command)
    status, kibibytes = map(int, finished.stdout.split())
    return status, kibibytes / 1024, finished.stderr
