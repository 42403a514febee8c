"""Rewrites openapi.json, and every block of the docs that a `<!-- kind argument -->` line introduces."""

import json
import re
from pathlib import Path

import pandas as pd

from weighpoint import Predictor
from weighpoint.forms.questions import Choice, Flag
from weighpoint.forms.times import Clock
from weighpoint.server import create_app
from weighpoint.tasks import TASKS
from weighpoint_training.report import markdown

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"<!-- (table|form|card|reply) ([^\n]+) -->\n.*?<!-- end -->", re.DOTALL)


def table(argument, _page):
    """`PATH`, or `PATH: WORDS; WORDS` for the rows whose first cell has any of them."""
    path, _, wanted = argument.partition(": ")
    rows = pd.read_csv(ROOT / "docs" / path, dtype=str)
    return markdown(rows[rows.iloc[:, 0].str.contains(wanted.replace("; ", "|"))] if wanted else rows)


def answers(question):
    match question:
        case Flag():
            return "`true`, `false`"
        case Choice():
            return ", ".join(f"`{option}`" for option in question.options)
        case Clock():
            return "A time, or `skipped`" if question.skippable else "A time"
    meanings = "; ".join(f"{number}: {words.lower()}" for number, words in question.wording.items())
    return f"{question.low:g} to {question.high:g} {question.unit.symbol if question.unit else f'({meanings})'}"


def form(task, _page):
    """Its questions, but for those that the table of the obesity level has shown."""
    shown = TASKS["obesity-level"].form.questions if task == "obesity-risk" else {}
    rows = [
        {"Field": f"`{name}`", "Question": each.text, "Answers": answers(each)}
        for name, each in TASKS[task].form.questions.items()
        if name not in shown
    ]
    return markdown(pd.DataFrame(rows))


def card(argument, _page):
    """For `task/model: measure; measure`, those measures on each set of people."""
    path, *names = re.split("[:;] ", argument)
    metrics = [each for each in Predictor().model(*path.split("/")).card.metrics if each.group == "all"]
    people = {each.data: f"{each.rows:,} {each.data}" for each in metrics if each.name == names[0]}
    figures = {}
    for each in metrics:
        if each.name in names:
            figure = "{:.3f} ({:.3f} to {:.3f})".format(each.value, *each.interval)
            figures.setdefault(people[each.data], {})[each.name] = figure
    wide = pd.DataFrame(figures).loc[names]
    return markdown((wide if len(figures) == 1 else wide.T).reset_index(names=""))


def reply(task, page):
    """To the page's first curl."""
    answers = json.loads(re.search(r"-d '(.*?)'", page, re.DOTALL)[1])
    fields = Predictor().predict(task, answers).model_dump(mode="json")
    lines = ",\n ".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    return f"```json\n{{{lines}}}\n```"


def current():
    """What each file should hold."""
    kinds = {"table": table, "form": form, "card": card, "reply": reply}

    def filled(found):
        return f"<!-- {found[1]} {found[2]} -->\n{kinds[found[1]](found[2], found.string)}\n<!-- end -->"

    pages = {page: BLOCK.sub(filled, page.read_text("utf-8")) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
    return pages | {ROOT / "openapi.json": json.dumps(create_app().openapi(), indent=1) + "\n"}


if __name__ == "__main__":
    for path, text in current().items():
        path.write_text(text, "utf-8")
