from django.urls import path

from authoring.pages.training import views

character = [
    path("status/", views.status, name="status"),
    path("retrain/", views.retrain, name="retrain"),
    path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job"),
    path("models/", views.models, name="models"),
    path("models/<int:number>/publish/", views.publish_model, name="publish"),
]
