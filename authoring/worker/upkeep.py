"""What each server looks after, every few seconds. Doing any of it twice is harmless."""

from authoring.assessment.attempts import finish_overdue
from authoring.assessment.regrading import due_for_marking, regrade
from authoring.history.large import take_back_abandoned
from authoring.lti.scores import queue_scores
from authoring.training.files import sweep_files
from authoring.training.jobs import rescue_jobs, retrain_edited_characters


def keep_up() -> None:
    rescue_jobs()
    take_back_abandoned()
    retrain_edited_characters()
    finish_overdue()
    for character in due_for_marking():
        regrade(character)
    queue_scores()
    sweep_files()
