"""Several new models, fitted and judged on the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from tqdm import tqdm

from weighpoint.card import Description, Requirement
from weighpoint.forms.extras import extras_form
from weighpoint.forms.features import Encoder, Feature, Matrix, features_of
from weighpoint.tasks.task import Task
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import log_loss
from weighpoint_training.folder import ASSOCIATIONS, Candidate
from weighpoint_training.models.masked import factor_of
from weighpoint_training.own_data.baselines import giveaways, plain_baseline
from weighpoint_training.own_data.candidates import OFFERS, Fitted, Offer, Training
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.labelled import Labelled
from weighpoint_training.own_data.outcomes import outcome_of
from weighpoint_training.own_data.publishing import FILE_HASH
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.verdict import verdict

PLENTY = 1000
"""Rows of the rarest label, from which a held-out fifth is a precise enough judge."""
SENSITIVITY = 0.75


def _threshold(fitted: Fitted) -> float:
    return round(float(fitted.estimator.threshold(SENSITIVITY)), 4)


@dataclass(frozen=True)
class Trial:
    rows: Labelled
    names: Sequence[str]

    @property
    def task(self) -> Task[Any]:
        return self.rows.task

    @property
    def _takes_gaps(self) -> bool:
        return self.task.name != "obesity-level"

    @cached_property
    def encode(self) -> Encoder:
        """For the factors that the file answers: at all, or in every row if the models cannot take gaps."""
        extras = extras_form(self.rows.extras)

        def is_answered(feature: Feature) -> bool:
            known = ~np.isnan(Encoder(self.task.form, [feature], extras)(self.rows.forms)[:, 0])
            return bool(known.any() if self._takes_gaps else known.all())

        return Encoder(self.task.form, [*filter(is_answered, [*self.task.features, *features_of(extras)])], extras)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.encode(self.rows.forms), self.rows.labels, self.rows.groups)

    @cached_property
    def _optional(self) -> list[str]:
        required = self.task.form.required()
        return [each.name for each in self.encode.features if not each.derived and each.name not in required]

    @cached_property
    def warnings(self) -> list[str]:
        if self.task.label_of_interest:
            return [*giveaways(self.sample, self.encode.columns)]
        gappy = [
            name
            for name in (feature.name for feature in self.task.features if feature not in self.encode.features)
            if any(form.answer(name) is not None for form in self.rows.forms)
        ]
        return [f"Warning: these have blanks, and so were left out: {', '.join(gappy)}."] if gappy else []

    @cached_property
    def nested(self) -> bool:
        """A level all but follows from the answers, so one held-out fifth tells a good model from a bad one."""
        return self.task.name != "obesity-level" and np.bincount(self.rows.labels).min() < PLENTY

    def _training(self, rows: Sample) -> Training:
        return Training(rows, self.encode.columns, self._optional)

    @property
    def _offers(self) -> dict[str, Offer]:
        return {name: OFFERS[self.task.name][name] for name in self.names}

    @cached_property
    def _holdout(self) -> tuple[Matrix, Matrix]:
        return self.rows.folds(self.rows.labels)[0]

    @cached_property
    def _trained_on(self) -> Sample:
        return self.sample if self.nested else self.sample[self._holdout[0]]

    @cached_property
    def _tested(self) -> Matrix:
        return np.isin(np.arange(len(self.rows)), self._holdout[1]) | self.nested

    @cached_property
    def final(self) -> dict[str, Fitted]:
        training = self._training(self._trained_on)
        return {name: offer.fit(training) for name, offer in self._offers.items()}

    @cached_property
    def _fits(self) -> dict[str, list[tuple[Fitted, Matrix]]]:
        """For each model, its fits with the rows that each left out."""
        if not self.nested:
            return {name: [(fitted, self._holdout[1])] for name, fitted in self.final.items()}

        @cache  # `anga` starts from the same fold's `ann`
        def folds(count: int) -> list[tuple[Training, Matrix]]:
            splits = self.rows.folds(self.rows.labels, count)
            return [(self._training(self.sample[train]), test) for train, test in splits]

        return {
            name: [
                (offer.fit(training), test)
                for training, test in tqdm(folds(offer.folds), name, leave=False, disable=None)
            ]
            for name, offer in self._offers.items()
        }

    @property
    def _has_threshold(self) -> bool:
        return self.task.name == "obesity-risk"

    def _flagged(self, name: str) -> Matrix:
        """Each tested row is held to the threshold of the fit that left it out."""
        flagged = np.zeros(len(self.rows), bool)
        for fitted, test in self._fits[name]:
            flagged[test] = fitted.estimator.predict_proba(self.sample.features[test])[:, 1] >= _threshold(fitted)
        tested: Matrix = flagged[self._tested]
        return tested

    def _unseen(self, name: str, features: Matrix) -> Matrix:
        """Each tested row's probabilities, from the fit that left it out."""
        probabilities = np.zeros((len(self.rows), len(self.task.labels)))
        for fitted, test in self._fits[name]:
            probabilities[test] = fitted.estimator.predict_proba(features[test])
        unseen: Matrix = probabilities[self._tested]
        return unseen

    def _importance(self, name: str) -> Iterator[tuple[str, float]]:
        labels, features = self.rows.labels[self._tested], self.sample.features
        loss, others = log_loss(labels, self.comparison.models[name]), np.random.default_rng(0).permutation(features)
        for factor in self.final[name].factors:
            shuffled = np.where([factor_of(column) == factor for column in self.encode.columns], others, features)
            yield factor, round(log_loss(labels, self._unseen(name, shuffled)) - loss, 4)

    @cached_property
    def comparison(self) -> Comparison:
        tested = self._tested
        baseline, plain = plain_baseline(self.rows)
        return Comparison(
            self.rows.where(tested),
            "rows of the user's file, by nested cross-validation"
            if self.nested
            else "held-out rows of the user's file",
            {name: self._unseen(name, self.sample.features) for name in self.names},
            baseline,
            plain[tested],
            {name: self._flagged(name) for name in self.names if self._has_threshold},
        )

    def report(self, name: str, rejection: str | None = None) -> Report:
        how = (
            f"People were dealt into {len(self._fits[name])} folds. Each was predicted by a model whose penalty, "
            "factors and calibration were chosen on the others alone. The one that is written is fitted on everyone."
            if self.nested
            else "A fifth of the people were held out of every choice, and of the model that is written."
        )
        picking = "The best of several models owes a little of its lead to luck."
        method = [how, picking] if len(self.names) > 1 else [how]
        title = f"{self.task.title}: {name}"
        if rejection:
            return Report(title, self.comparison, [name], self.warnings, [rejection], method)
        return Report(title, self.comparison, [name], self.warnings, [], method, dict(self._importance(name)))

    def _limits(self, name: str) -> Iterator[str]:
        yield from self.warnings
        yield f"On {self.comparison.data}: {verdict(self.comparison, name)}"
        if self._has_threshold:
            yield f"The threshold was set to flag {SENSITIVITY:.0%} of those with obesity, and flags many without it."
        yield "It repeats that file's labels and any bias in them, and is no diagnosis."
        yield ASSOCIATIONS

    def candidate(self, name: str) -> Candidate:
        fitted, train, ages = self.final[name], self._trained_on, self.rows.bodies["age"]
        description = Description(
            summary=self._offers[name].summary,
            trained_on=f"{len(train):,} rows of a user's own file",
            outcome=outcome_of(self.task).as_recorded,
            covers=f"People like those in that file, who were aged {ages.min():.0f} to {ages.max():.0f}.",
            base_rate=round(train.labels.mean(), 4) if self.task.label_of_interest else None,
            needs=[] if self._takes_gaps else self._optional,
            requires={"cut_offs": Requirement(one_of=["who"])} if "cut_offs" in self.task.form.questions else {},
            extras=[*self.rows.extras],
            limits=[*self._limits(name)],
            factors=fitted.factors,
            threshold=_threshold(fitted) if self._has_threshold else None,
            settings={**fitted.settings, FILE_HASH: self.rows.sha256},
            metrics=self.comparison.for_card(name),
        )
        # The export is checked on the answers shuffled into new people, since every row may have been trained on.
        unseen = np.random.default_rng(0).permuted(train.features, axis=0)
        return Candidate(name, fitted.estimator, description, train.features, unseen, None, self.encode.features)
