from django.urls import path

from authoring.pages.exchange import views

character = [
    path("import/", views.exchange, name="exchange"),
    path("import/preview/", views.preview, name="preview-import"),
    path("import/<int:job_id>/", views.import_job, name="import-job"),
    path("export/", views.export, name="export"),
]
