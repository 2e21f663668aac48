"""Every question, in the order in which the dashboard offers them."""

from core.questions.change.question import ChangeQuestion
from core.questions.effect.question import EffectQuestion
from core.questions.experiment.question import ExperimentQuestion
from core.questions.forecast.question import ForecastQuestion
from core.questions.predict.question import PredictQuestion
from core.spec.question import Question

QUESTIONS: tuple[type[Question], ...] = (
    PredictQuestion,
    EffectQuestion,
    ChangeQuestion,
    ForecastQuestion,
    ExperimentQuestion,
)
