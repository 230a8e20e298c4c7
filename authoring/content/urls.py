from django.urls import path

from authoring.content.views import characters, question_editor, question_list

site = [
    path("", characters.home, name="home"),
    path("characters/", characters.create, name="create-character"),
    path("characters/<int:character_id>/restore/", characters.restore, name="restore-character"),
]
character = [
    path("settings/", characters.settings, name="settings"),
    path("settings/name/", characters.describe, name="describe-character"),
    path("settings/error-rate/", characters.error_rate, name="set-error-rate"),
    path("settings/retraining/", characters.retraining, name="set-retraining"),
    path("copy/", characters.copy, name="copy-character"),
    path("delete/", characters.delete, name="delete-character"),
    path("", question_list.question_list, name="questions"),
    path("questions/add/", question_list.add, name="add-question"),
    path("questions/bulk/", question_list.bulk, name="bulk-questions"),
    path("questions/options/", question_list.question_options, name="question-options"),
    path("topics/", question_list.topic_list, name="topics"),
    path("topics/<int:topic_id>/", question_list.change_topic, name="change-topic"),
    path("questions/<int:question_id>/", question_editor.editor, name="question"),
    path("questions/<int:question_id>/save/", question_editor.save, name="save-question"),
    path("questions/<int:question_id>/delete/", question_editor.delete, name="delete-question"),
    path("questions/<int:question_id>/merge/", question_editor.merge, name="merge-question"),
    path("questions/<int:question_id>/variants/", question_editor.add_variants, name="add-variants"),
    path("questions/<int:question_id>/check/", question_editor.check_wordings, name="check-wordings"),
    path("questions/<int:question_id>/regroup/", question_editor.regroup, name="regroup"),
    path("questions/<int:question_id>/pin/", question_editor.pin, name="pin-check"),
    path("variants/<int:variant_id>/", question_editor.change_variant, name="change-variant"),
    path("checks/<int:check_id>/unpin/", question_editor.unpin, name="unpin-check"),
]
