"""What a model's measures come to, in plain words."""

from collections.abc import Iterator

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint_training.evaluation import clearly_above, clearly_below, log_loss
from weighpoint_training.own_data.comparison import BASE_RATE, BRIER_GAIN, BUNDLED, SLOPE, Comparison
from weighpoint_training.own_data.measures import ACTIVE, GAP, in_each_week

FAR, NEAR = 0.15, 0.05
"""Between the mean chance and the observed rate."""
NEGLIGIBLE = 0.05
"""As a share of the rate: a gap that a large file can prove, and that matters to nobody."""
PRECISE = 0.1
"""The largest such gap that the interval may allow, for a level to be called right."""
QUOTED_WEEKS = ("1", "4", "16")
RANKING = {0.9: "very well", 0.8: "well", 0.7: "fairly well", 0.0: "only weakly"}


def fault(comparison: Comparison, name: str, final: Matrix) -> str | None:
    """Why a newly fitted model should not be served, if so. `final` is what the one to be served gives these rows."""
    own, dataset = comparison.metrics[name], comparison.dataset
    if clearly_below(own["log loss"], round(log_loss(dataset.labels, final, dataset.weights), 4)):
        return "fitted on everyone, it came out worse than the fits that were judged, so their figures do not hold"
    if comparison.has_levels:
        better = clearly_above(own["accuracy"], comparison.metrics[BASE_RATE]["accuracy"].value)
        return None if better else "it is not clearly better than always naming the commonest level"
    if not clearly_above(own["AUC"], 0.5):
        return "it is not clearly better than chance"
    if BUNDLED in comparison.metrics and own["Brier score"].value > comparison.metrics[BUNDLED]["Brier score"].value:
        return f"its chances are worse than those of {BUNDLED}"
    return None if own[BRIER_GAIN].value > 0 else "its chances are no better than the base rate"


def is_off(comparison: Comparison, name: str) -> bool:
    """Whether its level or its slope is clearly wrong."""
    own = comparison.metrics[name]
    return _level_is_off(comparison, name) or _differs(own[SLOPE], 1)


def verdict(comparison: Comparison, name: str) -> str:
    if not comparison.dataset.outcome.is_chance:
        return _accuracy(comparison, name)
    if comparison.weekly:
        return " ".join([f"`{name}` {_level(comparison, name)}", *_by_week(comparison, name), _worth(comparison, name)])
    level, ranking = _level(comparison, name), _ranking(comparison, name)
    # Even the base rate is right on average, so that is no opening.
    first, second = (level, ranking) if _level_is_off(comparison, name) else (ranking, level)
    sentences = [f"`{name}` {first}", f"It {second}", _worth(comparison, name)]
    return " ".join([*sentences, _accuracy(comparison, name)] if comparison.has_levels else sentences)


def _differs(metric: Metric, level: float) -> bool:
    return clearly_above(metric, level) or clearly_below(metric, level)


def _level_is_off(comparison: Comparison, name: str) -> bool:
    gap, rate = comparison.metrics[name][GAP], comparison.observed.value
    return _differs(gap, 0) and abs(gap.value) > NEGLIGIBLE * min(rate, 1 - rate)


def _compared(metric: Metric, level: float) -> str:
    return (
        "better" if clearly_above(metric, level) else "worse" if clearly_below(metric, level) else "not clearly better"
    )


def _accuracy(comparison: Comparison, name: str) -> str:
    own, plain, commonest = (
        comparison.metrics[each]["accuracy"].value for each in (name, comparison.baseline, BASE_RATE)
    )
    return (
        f"`{name}` names the file's level for {own:.1%} of people, where {comparison.baseline} gets {plain:.1%} "
        f"and the commonest level {commonest:.1%}."
    )


def _level(comparison: Comparison, name: str) -> str:
    outcome, gap = comparison.dataset.outcome, comparison.metrics[name][GAP]
    predicted, observed = comparison.metrics[name]["mean probability"].value, comparison.observed.value
    if _level_is_off(comparison, name):
        far = abs(gap.value) >= FAR or not observed / 2 < predicted < observed * 2
        degree = "far " if far else "a little " if abs(gap.value) < NEAR else ""
        judgement = f"is {degree}too {'hopeful' if (gap.value > 0) == outcome.wanted else 'gloomy'}"
    elif clearly_above(gap, -PRECISE) and clearly_below(gap, PRECISE):
        judgement = "is about right on average"
    else:
        judgement = "may be off, but the people are too few to tell"
    return f"{judgement}: it puts {outcome.noun} at {predicted:.0%}, and {observed:.0%} {outcome.happened}."


def _ranking(comparison: Comparison, name: str) -> str:
    own, baseline = comparison.metrics[name], comparison.baseline
    area, gain = own["AUC"], own[f"AUC gain over {baseline}"]
    figures = "AUC {:.2f}, from {:.2f} to {:.2f}".format(area.value, *area.interval or ())
    if clearly_above(area, 0.5):
        how = next(words for least, words in RANKING.items() if round(area.value, 2) >= least)
        plain = comparison.metrics[baseline]["AUC"].value
        sentence = f"ranks people {how} ({figures}), and {_compared(gain, 0)} than {baseline} ({plain:.2f})."
    else:
        sentence = f"ranks people {_compared(area, 0.5)} than chance ({figures})."
    if _differs(own[SLOPE], 1):
        spread = "far apart" if own[SLOPE].value < 1 else "close together"
        sentence += f" Its chances are too {spread} (slope {own[SLOPE].value:.2f})."
    return sentence


def _by_week(comparison: Comparison, name: str) -> Iterator[str]:
    """Among active people, since a figure for all weeks and everyone hides how little the first weeks can tell."""
    areas, gaps = (in_each_week(comparison.weekly[name], ACTIVE, measure) for measure in ("AUC", GAP))
    if quoted := [f"{areas[week].value:.2f} in week {week}" for week in QUOTED_WEEKS if week in areas]:
        yield f"Among people who still weigh in, its AUC is {', '.join(quoted)}."
    if blind := [week for week, area in areas.items() if not clearly_above(area, 0.5)]:
        yield f"It ranks them not clearly better than chance in week {', '.join(blind)}."
    if off := [week for week, gap in gaps.items() if _differs(gap, 0) and abs(gap.value) >= NEAR]:
        yield f"Its mean chance for them is off by {100 * NEAR:.0f} points or more in week {', '.join(off)}."


def _worth(comparison: Comparison, name: str) -> str:
    judgement = _compared(comparison.metrics[name][BRIER_GAIN], 0)
    return f"Taken at face value, its chances are {judgement} than telling everyone {comparison.observed.value:.0%}."
