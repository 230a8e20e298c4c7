from django.urls import path

from authoring.pages.reports import actions, experiments, pages

character = [
    path("report/", pages.overview, name="report"),
    path("report/questions/", pages.by_question, name="report-questions"),
    path("report/failures/", pages.failures, name="report-failures"),
    path("report/failures/<int:failure_id>/relabel/", actions.relabel, name="relabel"),
    path("report/confusions/", pages.confusions, name="report-confusions"),
    path("report/confusions/<int:question_id>/keep-apart/", actions.keep_apart, name="keep-apart"),
    path("report/responses/", pages.responses, name="report-responses"),
    path("report/confidence/", pages.confidence, name="report-confidence"),
    path("report/evaluation/", experiments.evaluation, name="report-evaluation"),
    path("models/compare/", experiments.comparison, name="compare"),
]
