from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_accessibility import faults_of
from tests.browser.visitor import TRAINING

SCRIPT = Path(__file__).parents[1] / "scripts" / "chest-pain.txt"


def test_from_a_script_to_a_talking_patient(author):
    page = author.page
    page.get_by_label("Name").fill("Mr Brown")
    author.press("Create")
    page.get_by_label("Or paste it").fill(SCRIPT.read_text(encoding="utf-8"))
    faults = faults_of(page)
    author.press("Preview")
    site = page.get_by_label("Answer to Where exactly is the chest pain?")
    expect(site).to_have_value("Central chest")
    page.reload()
    faults += faults_of(page)
    site.fill("Right in the middle.")
    author.press("Import and try it")
    expect(author.status).to_contain_text("Draft Model 1", timeout=TRAINING)

    author.try_it("whereabouts is the pain")
    expect(page.locator(".reply").last).to_have_text("Right in the middle.")

    age, job = (page.get_by_label(f"Answer to {text}") for text in ("How old are you?", "What do you do for a living?"))
    age.fill("I'm 58.")
    age.press("Enter")
    job.fill("I drive a lorry.")
    expect(author.toast).to_contain_text("How old are you?")
    job.press("Enter")
    expect(author.toast).to_contain_text("What do you do for a living?")
    faults += faults_of(page)

    author.follow("Unanswered")
    first, second = (page.locator("#gaps textarea").nth(place) for place in range(2))
    waiting = page.locator(f"#{second.get_attribute('id')}")
    first.fill("It came on all at once.")
    first.press("Enter")
    waiting.fill("Half typed")
    expect(author.toast).to_contain_text("Answered")
    expect(waiting).to_have_value("Half typed")
    waiting.fill("")
    faults += faults_of(page)
    for name in ("Default replies", "Bank", "Lines"):
        author.follow(name)
        faults += faults_of(page)

    expect(age).to_have_value("I'm 58.")
    expect(job).to_have_value("I drive a lorry.")
    assert faults == []
