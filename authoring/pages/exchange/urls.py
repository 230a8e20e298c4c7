from django.urls import path

from authoring.pages.exchange import views

character = [
    path("import/", views.exchange, name="exchange"),
    path("import/preview/", views.preview, name="preview-import"),
    path("import/<int:upload_id>/", views.confirm, name="confirm-import"),
    path("import/<int:upload_id>/preview/", views.preview_bot, name="preview-bot"),
    path("export/", views.export, name="export"),
]
