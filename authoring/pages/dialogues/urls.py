from django.urls import path

from authoring.pages.dialogues import annotator, lists, try_it

character = [
    path("try/", try_it.try_it, name="try-it"),
    path("try/file/", try_it.file_text, name="file-text"),
    path("annotate/", annotator.inbox_page, name="inbox"),
    path("annotate/next/", annotator.next_cards, name="next-cards"),
    path("annotate/decide/", annotator.decide, name="decide"),
    path("annotate/questions/", annotator.question_choices, name="question-choices"),
    path("annotate/dialogues/<int:dialogue_id>/delete/", lists.delete, name="delete-dialogue"),
    path("annotate/responses/", annotator.response_choices, name="response-choices"),
    path("annotate/confident/", lists.confident_turns, name="confident-turns"),
    path("annotate/proposals/", lists.proposals, name="proposals"),
    path("annotate/disagreements/", lists.disagreements, name="disagreements"),
    path("annotate/disagreements/<int:annotation_id>/", lists.settle, name="settle"),
    path("annotate/dialogues/", lists.dialogues, name="dialogues"),
    path("annotate/dialogues/<int:dialogue_id>/", annotator.dialogue_page, name="dialogue"),
    path("annotate/turns/<int:turn_id>/", annotator.turn_in_dialogue, name="turn"),
]
