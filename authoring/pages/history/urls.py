from django.urls import path

from authoring.pages.history import views

character = [
    path("history/", views.history, name="history"),
    path("history/<int:action_id>/undo/", views.undo_action, name="undo"),
]
