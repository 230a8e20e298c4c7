"""The question ranker: which of a character's questions does a text ask?"""

from ranking.questions.held_out import HeldOut, Reasons
from ranking.questions.ranker import QuestionRanker
from ranking.questions.second_opinion import suited_to
from ranking.questions.thresholds import Thresholds, choose_thresholds
from ranking.questions.training import Progress, QuestionTraining, train_questions
from ranking.questions.workings import Workings

__all__ = [
    "HeldOut",
    "Progress",
    "QuestionRanker",
    "QuestionTraining",
    "Reasons",
    "Thresholds",
    "Workings",
    "choose_thresholds",
    "suited_to",
    "train_questions",
]
