from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.language_server import KEY, completion

LINES = [
    {"passage": 1, "heading": "Social", "question": "Do you keep pets?", "words": "I have two cats."},
    {"passage": 2, "heading": "Drugs", "question": "Any inhalers?", "words": "Salbutamol, and montelukast at night."},
    {"passage": 0, "heading": "Social", "question": "Any hobbies?", "words": "I sing in a choir."},
]


def test_an_owner_turns_it_on_accepts_drafts_and_labels_and_a_learner_is_told(bedside, language_server, phone, request):
    bedside.environment |= {"BEDSIDE_LM_URL": language_server.url, "BEDSIDE_LM_MODEL": "small", "BEDSIDE_LM_KEY": KEY}
    author = request.getfixturevalue("demo_author")
    page = author.page
    author.follow("Language model")
    for use in ("Draft a script", "Read doubtful turns", "Label waiting turns"):
        page.get_by_label(use).check()
    author.press("Save")
    expect(author.toast).to_contain_text("Saved")
    language_server.script[:] = [completion({"ready": True})]
    author.press("Test the connection")
    expect(author.toast).to_contain_text("small answered in")
    assert faults_of(page) == []

    language_server.script[:] = [completion({"lines": LINES})]
    author.follow("Script")
    author.follow("Drafts")
    page.get_by_label("Your notes").fill("Has 2 cats.\nSalbutamol inhaler prn.")
    author.press("Draft lines from this")
    drafts = page.locator(".draft")
    expect(drafts).to_have_count(3)
    expect(drafts.nth(1)).to_contain_text("The source does not mention montelukast")
    assert faults_of(page) == []
    drafts.nth(1).get_by_label("What the patient says").fill("Just salbutamol.")
    author.press("Accept", drafts.first)
    expect(drafts).to_have_count(2)
    author.press("Reject", drafts.last)
    expect(drafts).to_have_count(1)
    author.press("Accept", drafts.first)
    expect(drafts).to_have_count(0)
    assert "Just salbutamol." in bedside.python("print(Response.objects.latest('pk').text)")

    language_server.script[:] = [completion({"act": "answer", "lines": ["L4"]})]
    phone.start_interview(author.share_link(), "Sam")
    expect(phone.page.get_by_role("log")).to_contain_text("language model at 127.0.0.1")
    phone.say("what about the other wibble")
    author.follow("Annotate")
    author.follow("Model-labelled")
    author.press("Send 1 waiting turn to 127.0.0.1")
    expect(page.locator("#labels")).to_contain_text("Bedside disagrees")
    assert faults_of(page) == []
    author.follow("Inbox")
    expect(page.locator("#prompt")).to_contain_text("Model-labelled: ")
    expect(page.locator("#turn-reply")).to_contain_text("small chose that")
