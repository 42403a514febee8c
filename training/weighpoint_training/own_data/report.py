"""`report.md`, `metrics.json` and their figures. They hold no one's row."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from weighpoint_training.own_data import plots
from weighpoint_training.own_data.comparison import BRIER_GAIN, SLOPE, Comparison
from weighpoint_training.own_data.factors import Effects
from weighpoint_training.own_data.measures import GAP
from weighpoint_training.own_data.verdict import verdict
from weighpoint_training.own_data.weekly import week_by_week
from weighpoint_training.report import markdown, three_places, with_interval

GLOSSARY = f"""\
Brackets hold 95% intervals, from resampling people. AUC is the chance that someone with the outcome is ranked above \
someone without: 0.5 is a coin. The Brier score and log loss are errors, so less is better, and a positive \
{BRIER_GAIN} is good. {GAP.capitalize()} is the mean probability less the observed rate, and should be 0. The {SLOPE} \
should be 1: less means that the chances are too far apart. The plain regression and the base rate are fitted on this \
very file, which favours them a little."""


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
    effects: Mapping[str, Effects] = field(default_factory=dict)
    """By model."""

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
            "task": comparison.dataset.task.name,
            "verdict": self.verdict,
            "measured_on": comparison.data,
            "rows": len(comparison.dataset),
            "people": comparison.dataset.people,
            "outcome": comparison.dataset.definition,
            "blanks": comparison.dataset.blanks(),
            "observed_rate": comparison.observed.model_dump(include={"value", "interval"}),
            "models": {
                name: {
                    "measures": measures(name),
                    "subgroups": [each.model_dump(exclude={"data"}) for each in comparison.subgroups[name]],
                    "support": comparison.support(name),
                    "effects": self.effects.get(name, {}),
                }
                for name in comparison.models
            },
            "weekly": {
                name: [each.model_dump(exclude={"data"}) for each in own] for name, own in comparison.weekly.items()
            },
            "importance": dict(self.importance),
            "baselines": {name: measures(name) for name in comparison.metrics if name not in comparison.models},
        }

    def _paragraphs(self) -> list[str]:
        comparison, outcome = self.comparison, self.comparison.dataset.outcome
        measures = pd.DataFrame(
            {name: {key: with_interval(each) for key, each in own.items()} for name, own in comparison.metrics.items()}
        )
        return [
            f"# {self.title}",
            "## Verdict",
            *map(_as_text, self.verdict),
            "## Data and method",
            "\n".join(f"- {_as_text(each)}" for each in [*self._about_the_data(), *self.method]),
            *week_by_week(comparison, self.subjects),
            "## Measures",
            f"On {comparison.dataset.people:,} {comparison.data}. The share who {outcome.happened} is "
            f"{with_interval(comparison.observed)}."
            + f" Accuracy and log loss are of the levels, and the rest is of {outcome.noun}." * comparison.has_levels
            + " These pool the weeks, and so hide how little the early ones can tell." * bool(comparison.weekly),
            markdown(measures.reset_index(names="Measure")),
            GLOSSARY,
            "![Calibration](calibration.png)",
            "Each point is a group of like chances, with its 95% interval. Below the line, they are too high.",
            "## Whom do I coach?",
            f"Offer support to those whose chance of {outcome.noun} is at or {'below' if outcome.wanted else 'above'} "
            "a cut. Offered at random, support would reach the same share of those in need as of everyone."
            + " Only active people are counted here. Those who have fallen silent need no model."
            * bool(comparison.weekly),
            *(part for name in self.subjects for part in (f"### {name}", self._support(name))),
            "![Decision curve](decision-curve.png)",
            "A model is worth acting on at the thresholds where its curve lies above both supporting everyone and "
            "nobody. A threshold of 25% says that you would make three needless offers to reach one person in need.",
            *self._subgroups(),
            *self._factors(),
        ]

    def _about_the_data(self) -> list[str]:
        dataset = self.comparison.dataset
        blanks = [
            f"{name} {count:,} ({count / dataset.people:.0%})" for name, count in dataset.blanks().items() if count
        ]
        return [
            f"The outcome: {dataset.definition}",
            *dataset.notes,
            *[f"People with a blank answer: {', '.join(blanks) or 'none'}."] * bool(dataset.blanks()),
        ]

    def _factors(self) -> list[str]:
        if not (tables := {name: self._effects(found) for name, found in self.effects.items() if found}):
            return []
        return [
            "## What it looks at",
            f"The table gives the mean chance of {self.comparison.dataset.outcome.noun} if everyone gave one answer "
            "and kept their others. A number or a time is shown at about its first and last decile. These are "
            "associations, not causes."
            + " A factor whose shuffling among unseen people raises the log loss by about 0 adds nothing."
            * bool(self.importance),
            *(part for name, table in tables.items() for part in (f"### {name}", table)),
        ]

    def _effects(self, effects: Effects) -> str:
        def size(factor: str) -> float:
            return self.importance.get(factor, max(effects[factor].values()) - min(effects[factor].values()))

        rows = [
            {
                "Factor": _as_text(factor),
                "Mean chance, by answer": _as_text(
                    "; ".join(f"{key}: {chance:.0%}" for key, chance in effects[factor].items())
                ),
                **({"Rise in log loss": three_places(size(factor))} if self.importance else {}),
            }
            for factor in sorted(effects, key=size, reverse=True)
        ]
        return markdown(pd.DataFrame(rows))

    def _support(self, name: str) -> str:
        reached = f"Reached, of those who {self.comparison.dataset.outcome.in_need}"
        rows = [
            {
                **({"Week": str(row["week"])} if "week" in row else {}),
                "Offered support": f"{row['share_offered']:.0%} ({row['offered']:,})",
                "Cut": f"{row['cut']:.3g}",
                reached: f"{row['reached']:,} of {row['in_need']:,} ({row['share_reached']:.0%})",
                "Offers that were needed": f"{row['share_of_offers_needed']:.0%}",
            }
            for row in self.comparison.support(name)
        ]
        return markdown(pd.DataFrame(rows))

    def _subgroups(self) -> list[str]:
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for name in self.subjects:
            for each in self.comparison.subgroups[name]:
                row = rows.setdefault(
                    (name, each.group), {"Model": name, "Group": each.group, "People": f"{each.rows:,}"}
                )
                row[each.name] = with_interval(each) if each.name in (GAP, "AUC") else f"{each.value:.3f}"
        small = "Groups of under 20 people are left out, and an AUC needs 10 people with each outcome."
        return ["## By sex and age", markdown(pd.DataFrame(rows.values())), small] if rows else []


def _as_text(sentence: str) -> str:
    """Sentences quote a file's headings, which must not become links, images or HTML."""
    return re.sub(r"([\\<\[|])", r"\\\1", " ".join(sentence.split()))
