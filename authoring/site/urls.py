from django.urls import include, path

from authoring.api.endpoints import api
from authoring.pages import health
from authoring.pages.accounts import urls as accounts
from authoring.pages.assessment import urls as assessment
from authoring.pages.content import urls as content
from authoring.pages.courses import urls as courses
from authoring.pages.dialogues import urls as dialogues
from authoring.pages.exchange import urls as exchange
from authoring.pages.history import urls as history
from authoring.pages.language import urls as language
from authoring.pages.lti import urls as lti
from authoring.pages.reports import urls as reports
from authoring.pages.stations import urls as stations
from authoring.pages.training import urls as training

character = [
    *accounts.character,
    *assessment.character,
    *content.character,
    *dialogues.character,
    *exchange.character,
    *history.character,
    *language.character,
    *reports.character,
    *stations.character,
    *training.character,
]
handler400 = "authoring.pages.middleware.bad_request"

urlpatterns = [
    *accounts.site,
    *assessment.site,
    *content.site,
    *courses.site,
    *lti.site,
    path("health/", health.health, name="health"),
    path("health/jobs/", health.job_health, name="job-health"),
    path("api/", api.urls),
    path("c/<int:character_id>/", include(character)),
]
