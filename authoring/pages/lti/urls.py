from django.urls import path

from authoring.pages.lti import platforms, views

site = [
    path("course-sites/", platforms.platforms, name="platforms"),
    path("lti/keys/", views.keys, name="lti-keys"),
    path("lti/login/", views.begin_login, name="lti-login"),
    path("lti/launch/", views.launch, name="lti-launch"),
    path("lti/register/<slug:token>/", views.register, name="lti-register"),
    path("lti/instructor/<str:ticket>/", views.instructor, name="lti-instructor"),
    path("lti/connect/<str:ticket>/", views.connect, name="lti-connect"),
]
