"""The level that a scale and a height rod would show, from the figures that a person states."""

from weighpoint.card import Description
from weighpoint.tasks.obesity_level import OBESITY_LEVEL as TASK
from weighpoint_training.data import nhanes
from weighpoint_training.data.survey import FIRST_OBESE_LEVEL, level_of
from weighpoint_training.evaluation import Predictions, calibration_error, fitted_on, log_loss, share
from weighpoint_training.folder import Candidate
from weighpoint_training.models.catalogue import feed_forward
from weighpoint_training.models.misreport import Misreport
from weighpoint_training.recipes.inputs import Inputs

FACTORS = ["Gender", "Age", "Height", "bmi"]
INPUTS = Inputs(TASK, FACTORS)
DATA = "adults' own figures, NHANES 2017-2018"
BMI = INPUTS.columns.index("bmi")
BMI_RANGE = (16, 50)
"""The few stated figures outside it are often slips, which would make a very thin person look obese."""
PENALTIES = (0.1, 0.3, 1, 3)


def self_report() -> Candidate:
    train, test = (INPUTS.sample(nhanes.self_reports(cycles)) for cycles in (nhanes.TRAINING_CYCLES, nhanes.TEST_CYCLE))
    # The network levels off at the ends of what it was fitted on.
    train.features[:, BMI] = train.features[:, BMI].clip(*BMI_RANGE)
    inner, validation = train.split(0.25)
    networks = {penalty: Misreport(feed_forward(penalty, (16,), 1200), INPUTS.columns) for penalty in PENALTIES}
    losses = {
        penalty: log_loss(validation.labels, fitted_on(network, inner).predict_proba(validation.features))
        for penalty, network in networks.items()
    }
    penalty = min(losses, key=losses.__getitem__)
    estimator = fitted_on(networks[penalty], train)

    seen, stated = Predictions.of(estimator, test, DATA), level_of(test.features[:, BMI])
    sex, obese = test.features[:, INPUTS.columns.index("Gender")], test.labels >= FIRST_OBESE_LEVEL
    women, men = ("{:.2f} to {:.2f} m".format(*heights) for heights in estimator.heights_)
    description = Description(
        summary="A small network that allows for how adults misstate their height and weight.",
        trained_on=f"{len(train):,} US adults' stated and measured height and weight, NHANES 2007-2016",
        outcome="The weight level that measuring would show. The BMI beside it is the stated one.",
        covers="People who state their own height and weight, outside pregnancy. Children are taken at their word.",
        bmi_bands=True,
        needs=["Gender"],
        limits=[
            "Not for measured figures: it would correct a bias that they do not have.",
            "It misses less obesity than the stated figures do, and raises more false alarms.",
            "People elsewhere, or who answer an app and not an interviewer, may misreport differently.",
            f"A height outside {women} for women, or {men} for men, gets the correction of the nearer end.",
            "It levels off below a stated BMI of {} and above {}.".format(*BMI_RANGE),
            "The lifestyle answers do not move it. It is no diagnosis.",
        ],
        factors=FACTORS,
        settings={"penalty": penalty},
        metrics=[
            share("accuracy", DATA, seen.right),
            share("accuracy at face value", DATA, stated == test.labels),
            share("obesity missed", DATA, seen.predicted[obese] < FIRST_OBESE_LEVEL),
            share("obesity missed at face value", DATA, stated[obese] < FIRST_OBESE_LEVEL),
            share("false alarms", DATA, seen.predicted[~obese] >= FIRST_OBESE_LEVEL),
            share("false alarms at face value", DATA, stated[~obese] >= FIRST_OBESE_LEVEL),
            seen.measure("log loss", log_loss),
            seen.measure("calibration error", calibration_error),
            *(share("accuracy", DATA, seen.right[sex == code], group) for code, group in enumerate(["women", "men"])),
        ],
    )
    better = seen.right.mean() > (stated == test.labels).mean()
    fault = None if better else "it does no better than taking people at their word"
    return Candidate("self-report", estimator, description, train.features, test.features, fault, INPUTS.features)
