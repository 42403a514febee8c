"""Enhancing Obesity Detection Through SMOTE-based Classification Models, doi 10.18041/2665-427X/ijeph.1.11532."""

from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from weighpoint.errors import UnusableFile
from weighpoint.files.description import describe
from weighpoint.files.reader import open_table
from weighpoint.files.table import as_text
from weighpoint.files.wanted import Wanted
from weighpoint.forms.spelling import UNANSWERED, plain
from weighpoint_training import report
from weighpoint_training.data import survey
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import evaluate, folds
from weighpoint_training.models.catalogue import forest
from weighpoint_training.studies import LIFESTYLE, Run, as_published

PUBLISHED_BALANCED_ACCURACY = {
    "published, no SMOTE": {"logistic": 55.8, "naive Bayes": 62.2, "KNN": 48.0, "neural net": 53.4},
    "published, SMOTE": {"logistic": 72.4, "naive Bayes": 78.9, "KNN": 76.3, "neural net": 82.8},
}
MIN_PER_CLASS, MAX_CATEGORIES = 10, 30


def _any_table(path: Path, target: str) -> Sample:
    """The rarer class is the positive one. Text with many values, such as names, is left out."""
    wanted, rows = Wanted(None, others=[target]), []
    with open_table(path, wanted) as table:
        position = describe(table, wanted).columns[target].position
        for lines, columns, problems in table.chunks():
            for place, row in enumerate(zip(*(columns[at] for at in range(len(table.header))), strict=True)):
                rows.append([plain(as_text(cell)) for cell in row])
                if place in problems or not rows[-1][position]:
                    raise UnusableFile(f"line {lines[place]}: {problems.get(place, f'{target} is empty.')}")
    frame = pd.DataFrame(rows, columns=range(len(table.header)))
    outcome = frame.pop(position)
    counts = outcome.value_counts()
    if len(counts) != 2 or counts.min() < MIN_PER_CLASS:
        raise UnusableFile(f"{target} must hold two classes, with at least {MIN_PER_CLASS} rows of each.")
    parts = []
    for _, column in frame.mask(frame.isin(UNANSWERED)).dropna(axis=1, how="all").items():
        numbers = pd.to_numeric(column.str.replace(",", "."), errors="coerce")
        if numbers.count() == column.count():
            parts.append(numbers)
        elif column.nunique() <= MAX_CATEGORIES:
            parts.append(pd.get_dummies(column))
    if not parts:
        raise UnusableFile(f"The file has no usable column besides {target}.")
    return Sample(pd.concat(parts, axis=1).to_numpy(np.float32), (outcome == counts.index[-1]).to_numpy(int))


def study(run: Run) -> None:
    own = run.data and run.target and _any_table(run.data, run.target)
    rows = own or as_published(survey.obese_or_not()).columns(LIFESTYLE)
    models = {
        "logistic": LogisticRegression(),
        "naive Bayes": GaussianNB(),
        "KNN": KNeighborsClassifier(5),
        "random forest": forest(run.size(200, 10), max_features="sqrt"),
        "neural net": MLPClassifier((32, 16), max_iter=run.size(400, 20), random_state=0),
    }
    preparation, smote = [SimpleImputer(), StandardScaler()], SMOTE(random_state=0)
    leaked = Sample(*clone(make_pipeline(*preparation, smote)).fit_resample(rows.features, rows.labels))
    protocols = {
        "no SMOTE": (rows, []),
        "SMOTE before the split": (leaked, []),
        "SMOTE inside the fold": (rows, [smote]),
    }
    scores = run.table(
        "scores",
        (
            {"protocol": protocol, "model": name}
            | evaluate(make_pipeline(*preparation, *resampling, model), folds(sample, 5))
            for protocol, (sample, resampling) in run.each(protocols.items(), "protocols")
            for name, model in models.items()
        ),
    )
    ours = scores.pivot_table("balanced accuracy", "model", "protocol", sort=False)
    published = pd.DataFrame({} if own else PUBLISHED_BALANCED_ACCURACY, ours.index)
    run.table("balanced-accuracy", published.join(ours).reset_index())
    with report.figure(run.folder / "balanced-accuracy.png", size=(8, 4.2)) as axes:
        ours.plot.bar(
            ax=axes, rot=0, ylim=(40, 115), ylabel="Balanced accuracy (%)", title="Where SMOTE's gain comes from"
        )
