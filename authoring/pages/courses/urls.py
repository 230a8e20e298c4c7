from django.urls import include, path

from authoring.pages.assessment import urls as assessment
from authoring.pages.courses import rules, views

_assignment = [
    *assessment.assignment,
    path("rules/", rules.rules, name="rules"),
    path("rules/extra/", rules.extend, name="extend"),
    path("release/", rules.release, name="release"),
    path("delete/", rules.delete, name="delete"),
]

site = [
    path("courses/", views.create, name="create-course"),
    path("courses/<int:course_id>/", views.course, name="course"),
    path("courses/<int:course_id>/learners/", views.learners, name="course-learners"),
    path("courses/<int:course_id>/learners/<int:enrolment_id>/", views.change_learner, name="change-learner"),
    path("courses/<int:course_id>/gradebook/", views.gradebook, name="gradebook"),
    path("courses/<int:course_id>/settings/", views.settings, name="course-settings"),
    path("assignments/<int:assignment_id>/", include((_assignment, "assignment"))),
]
