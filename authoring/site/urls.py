from django.urls import include, path

from authoring.accounts import urls as accounts
from authoring.api.endpoints import api
from authoring.assessment import urls as assessment
from authoring.content import urls as content
from authoring.dialogues import urls as dialogues
from authoring.exchange import urls as exchange
from authoring.history import urls as history
from authoring.reports import urls as reports
from authoring.site import health
from authoring.training import urls as training

character = [
    *accounts.character,
    *assessment.character,
    *content.character,
    *dialogues.character,
    *exchange.character,
    *history.character,
    *reports.character,
    *training.character,
]
handler400 = "authoring.site.middleware.bad_request"

urlpatterns = [
    *accounts.site,
    *assessment.site,
    *content.site,
    path("health/", health.health, name="health"),
    path("health/jobs/", health.job_health, name="job-health"),
    path("api/", api.urls),
    path("c/<int:character_id>/", include(character)),
]
