from typing import Any

from django.urls import include, path

from authoring.pages.assessment import checklist, learner, results, review, stages

_attempt = [
    path("", learner.interview, name="interview"),
    path("say/", learner.say, name="say"),
    path("ask-for/", learner.ask_for, name="ask-for"),
    path("write/", learner.write, name="write"),
    path("finish/", learner.move_on, name="finish"),
    path("appeal/", learner.appeal, name="appeal"),
    path("pictures/<int:picture_id>/", learner.picture, name="shown-picture"),
]

site = [
    path("talk/<slug:link>/", learner.welcome, name="welcome"),
    path("talk/<slug:link>/<slug:token>/", include(_attempt)),
    path("me/<str:key>/", learner.home, name="my-course"),
    path("me/<str:key>/assignments/<int:focus_id>/", learner.home, name="my-assignment"),
    path("me/<str:key>/assignments/<int:focus_id>/start/", learner.start, name="start-attempt"),
    path("me/<str:key>/attempts/<int:attempt_id>/", include((_attempt, "attempt"))),
]

shared = [
    path("", results.class_page, name="class"),
    path("grades/", results.export_grades, name="export-grades"),
    path("changes/", results.accept_changes, name="accept-changes"),
    path("<int:dialogue_id>/", results.learner_result, name="learner-result"),
    path("<int:dialogue_id>/judge/", results.judge, name="judge"),
    path("review/", review.review, name="grade-review"),
    path("review/<int:turn_id>/", review.correct, name="correct-turn"),
    path("checklist/", checklist.checklist, name="checklist"),
    path("checklist/add/", checklist.add_items, name="add-checklist-items"),
    path("checklist/<int:item_id>/", checklist.change_item, name="change-checklist-item"),
    path("pictures/<int:picture_id>/", stages.picture, name="picture"),
]
"""Under a character, for its open link, and under each assignment."""

assignment = [*shared, path("questions/", review.question_options, name="question-options")]

character: list[Any] = [
    path("class/", include(shared)),
    path("class/link/", results.sharing, name="sharing"),
    path("class/<int:dialogue_id>/erase/", results.erase, name="erase-learner"),
    path("class/stages/", stages.stages, name="stages"),
    path("class/stages/<int:stage_item_id>/", stages.change_stage_item, name="change-stage-item"),
]
