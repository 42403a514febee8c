"""Obesity level and diet adherence from questionnaires."""

from weighpoint.errors import Caution, InvalidAnswers, NotFound, WeighpointError
from weighpoint.predictor import Predictor
from weighpoint.tasks.diet_adherence import DietAdherenceForm
from weighpoint.tasks.diet_progress import DietProgressForm
from weighpoint.tasks.obesity_forecast import ObesityForecastForm
from weighpoint.tasks.obesity_level import ObesityLevelForm
from weighpoint.tasks.obesity_risk import ObesityRiskForm
from weighpoint.tasks.reply import Rejection, Reply

__all__ = [
    "Caution",
    "DietAdherenceForm",
    "DietProgressForm",
    "InvalidAnswers",
    "NotFound",
    "ObesityForecastForm",
    "ObesityLevelForm",
    "ObesityRiskForm",
    "Predictor",
    "Rejection",
    "Reply",
    "WeighpointError",
]
__version__ = "0.3.0"
