"""Every page, with data in it: axe finds nothing serious in either theme, and nothing overflows a phone."""

from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.browser.visitor import TRAINING

PAGES = """
    . topics/ questions/14/ import/ history/ settings/ people/ models/ models/compare/
    concepts/ concepts/2/ concepts/replacements/ responses/ responses/2/ responses/clarify/ responses/facts/
    report/ report/questions/ report/failures/ report/confusions/ report/responses/ report/confidence/
    report/evaluation/ annotate/ annotate/confident/ annotate/proposals/ annotate/disagreements/ annotate/dialogues/
    annotate/dialogues/4/ class/ class/checklist/ class/review/ class/5/ / /password/ /sign-in/ /nothing-here/
"""


def test_no_page_has_a_serious_violation(demo_author, visit):
    page, home, learner = demo_author.page, demo_author.page.url, visit()
    demo_author.try_it("where does it hurt")
    link, invitation = demo_author.share_link(), demo_author.invitation("Author")
    faults = []
    for address in (invitation, link):
        learner.page.goto(address)
        faults += faults_of(learner.page)
    learner.start_interview(link, "Sam")
    for text in ("where does it hurt", "is it the sick or the fever", *["do you keep a parrot"] * 3):
        learner.say(text)
    faults += faults_of(learner.page)
    learner.hand_in()
    expect(learner.page.locator("main")).to_contain_text("Score")
    faults += faults_of(learner.page)
    demo_author.retrain(2)
    page.goto(f"{home}annotate/")
    expect(page.locator("#card")).to_be_visible(timeout=TRAINING)
    page.goto(f"{home}report/evaluation/")
    demo_author.press("Find out")
    expect(page.get_by_role("heading", name="Learning curve")).to_be_visible(timeout=TRAINING)

    for path in PAGES.split():
        response = page.goto(path if path.startswith("/") else home + path, wait_until="networkidle")
        assert response.ok or path == "/nothing-here/", path
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        faults += faults_of(page)

    assert faults == []
