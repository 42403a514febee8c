"""`report.md`, `metrics.json` and their figures. They hold no one's row."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from weighpoint.card import Metric
from weighpoint_training.own_data import plots
from weighpoint_training.own_data.comparison import BRIER_GAIN, GAP, SLOPE, Comparison
from weighpoint_training.own_data.verdict import verdict
from weighpoint_training.report import markdown

GLOSSARY = f"""\
Brackets hold 95% intervals, from resampling people. AUC is the chance that someone with the outcome is ranked above \
someone without: 0.5 is a coin. The Brier score and log loss are errors, so less is better, and a positive \
{BRIER_GAIN} is good. {GAP.capitalize()} is the mean probability less the observed rate, and should be 0. The {SLOPE} \
should be 1: less means that the chances are too far apart. The last two columns are fitted on this very file, which \
favours them a little."""


@dataclass(frozen=True)
class Report:
    title: str
    comparison: Comparison
    subjects: Sequence[str]
    """The models that it is about. Any others appear only among the measures."""
    opening: Sequence[str] = ()
    """What must be read before the verdict."""
    closing: Sequence[str] = ()
    method: Sequence[str] = ()
    importance: Mapping[str, float] = field(default_factory=dict)
    """For a new model, the rise in log loss when each factor is shuffled."""

    @property
    def verdict(self) -> list[str]:
        return [*self.opening, *(verdict(self.comparison, name) for name in self.subjects), *self.closing]

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        plots.calibration_plot(folder / "calibration.png", self.comparison, self.subjects)
        plots.decision_curve(folder / "decision-curve.png", self.comparison, self.subjects)
        (folder / "metrics.json").write_text(json.dumps(self._figures(), indent=1) + "\n", "utf-8")
        (folder / "report.md").write_text("\n\n".join(self._paragraphs()) + "\n", "utf-8")

    def _figures(self) -> dict[str, object]:
        comparison = self.comparison

        def measures(name: str) -> dict[str, object]:
            return {
                key: each.model_dump(include={"value", "interval"}) for key, each in comparison.metrics[name].items()
            }

        return {
            "task": comparison.task.name,
            "verdict": self.verdict,
            "measured_on": comparison.data,
            "rows": len(comparison.rows),
            "people": comparison.rows.people,
            "observed_rate": comparison.observed.model_dump(include={"value", "interval"}),
            "models": {
                name: {
                    "measures": measures(name),
                    "subgroups": [each.model_dump(exclude={"data"}) for each in comparison.subgroups[name]],
                    "support": comparison.support(name).round(6).to_dict("records"),
                }
                for name in comparison.models
            },
            "importance": dict(self.importance),
            "baselines": {name: measures(name) for name in comparison.metrics if name not in comparison.models},
        }

    def _paragraphs(self) -> list[str]:
        comparison, outcome = self.comparison, self.comparison.outcome
        measures = pd.DataFrame(
            {name: {key: _cell(each) for key, each in own.items()} for name, own in comparison.metrics.items()}
        )
        return [
            f"# {self.title}",
            "## Verdict",
            *map(_as_text, self.verdict),
            "## Data and method",
            "\n".join(f"- {_as_text(each)}" for each in [*comparison.rows.notes, *self.method]),
            "## Measures",
            f"On {len(comparison.rows):,} {comparison.data}. The share who {outcome.happened} is "
            f"{_cell(comparison.observed)}."
            + f" Accuracy and log loss are of the levels, and the rest is of {outcome.noun}."
            * comparison.has_levels,
            markdown(measures.reset_index(names="Measure")),
            GLOSSARY,
            "![Calibration](calibration.png)",
            "Each point is a group of like chances, with its 95% interval. Below the line, they are too high.",
            "## Whom do I coach?",
            f"Offer support to those whose chance of {outcome.noun} is at or {'below' if outcome.wanted else 'above'} "
            "a cut. Offered at random, support would reach the same share of those in need as of everyone.",
            *(part for name in self.subjects for part in (f"### {name}", self._support(name))),
            "![Decision curve](decision-curve.png)",
            "A model is worth acting on at the thresholds where its curve lies above both supporting everyone and "
            "nobody. A threshold of 25% says that you would make three needless offers to reach one person in need.",
            "## By sex and age",
            self._subgroups(),
            "Groups of under 20 rows are left out, and an AUC needs 10 rows of each outcome.",
            *self._factors(),
        ]

    def _factors(self) -> list[str]:
        if not self.importance:
            return []
        ranked = sorted(self.importance.items(), key=lambda pair: -pair[1])
        rows = [{"Factor": _as_text(factor), "Rise in log loss": _figure(rise)} for factor, rise in ranked]
        return [
            "## What it looks at",
            "Each factor was shuffled among unseen people. One that raises the log loss by about 0 adds nothing.",
            markdown(pd.DataFrame(rows)),
        ]

    def _support(self, name: str) -> str:
        comparison = self.comparison
        reached = f"Reached, of the {comparison.need(name)[0].sum():,} who {comparison.outcome.in_need}"
        rows = [
            {
                "Offered support": f"{row.share_offered:.0%} ({row.offered:,})",
                "Cut": f"{row.cut:.3f}",
                reached: f"{row.reached:,} ({row.share_reached:.0%})",
                "Offers that were needed": f"{row.share_of_offers_needed:.0%}",
            }
            for row in comparison.support(name).itertuples()
        ]
        return markdown(pd.DataFrame(rows))

    def _subgroups(self) -> str:
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for name in self.subjects:
            for each in self.comparison.subgroups[name]:
                row = rows.setdefault(
                    (name, each.group), {"Model": name, "Group": each.group, "Rows": f"{each.rows:,}"}
                )
                row[each.name] = _cell(each) if each.name in (GAP, "AUC") else f"{each.value:.3f}"
        return markdown(pd.DataFrame(rows.values()))


def _figure(number: float) -> str:
    return format(number, "z.3f")  # never -0.000


def _cell(metric: Metric) -> str:
    return _figure(metric.value) + (f" ({' to '.join(map(_figure, metric.interval))})" if metric.interval else "")


def _as_text(sentence: str) -> str:
    """Sentences quote a file's headings, which must not become links, images or HTML."""
    return re.sub(r"([\\<\[|])", r"\\\1", " ".join(sentence.split()))
