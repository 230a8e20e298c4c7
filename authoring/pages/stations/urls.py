from django.urls import path

from authoring.pages.stations import bank, importing, script

character = [
    path("script/", script.script, name="script"),
    path("script/lines/", script.add_line, name="add-line"),
    path("script/passages/", script.add_passage, name="add-passage"),
    path("script/unanswered/", script.unanswered, name="unanswered"),
    path("script/import/", importing.bring, name="bring-script"),
    path("script/import/<int:number>/", importing.preview, name="preview-script"),
    path("script/defaults/", bank.defaults, name="default-replies"),
    path("script/bank/", bank.bank, name="bank"),
    path("script/bank/use/", bank.use, name="use-bank"),
    path("script/bank/wordings/", bank.lend_wordings, name="lend-wordings"),
    path("script/bank/<int:addition_id>/", bank.change_addition, name="change-addition"),
]
