from django.urls import path

from authoring.pages.assessment import instructor, learner

site = [
    path("talk/<slug:link>/", learner.welcome, name="welcome"),
    path("talk/<slug:link>/<slug:token>/", learner.interview, name="interview"),
    path("talk/<slug:link>/<slug:token>/say/", learner.say, name="say"),
    path("talk/<slug:link>/<slug:token>/finish/", learner.finish, name="finish"),
]
character = [
    path("class/", instructor.class_page, name="class"),
    path("class/link/", instructor.sharing, name="sharing"),
    path("class/grades/", instructor.export_grades, name="export-grades"),
    path("class/<int:dialogue_id>/", instructor.learner_result, name="learner-result"),
    path("class/<int:dialogue_id>/erase/", instructor.erase, name="erase-learner"),
    path("class/review/", instructor.review, name="grade-review"),
    path("class/review/<int:turn_id>/", instructor.correct, name="correct-turn"),
    path("class/checklist/", instructor.checklist, name="checklist"),
    path("class/checklist/add/", instructor.add_items, name="add-checklist-items"),
    path("class/checklist/<int:item_id>/", instructor.change_item, name="change-checklist-item"),
]
