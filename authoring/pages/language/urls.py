from django.urls import path

from authoring.pages.language import proposals, set_up

character = [
    path("language-model/", set_up.set_up, name="language-model"),
    path("language-model/test/", set_up.test_connection, name="test-language-model"),
    path("language-model/trial/", set_up.trial, name="try-language-model"),
    path("script/drafts/", proposals.drafts, name="drafts"),
    path("script/drafts/decide/", proposals.decide, name="decide-drafts"),
    path("annotate/labels/", proposals.labels, name="model-labels"),
    path("annotate/labels/start/", proposals.start_labelling, name="start-labelling"),
]
