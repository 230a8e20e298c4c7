"""A learner's questions on a slow or failing network."""

import pytest
from playwright.sync_api import expect

QUESTIONS = ["do you smoke", "where does it hurt"]


@pytest.fixture
def learner(demo_author, visit):
    return visit().start_interview(demo_author.share_link(), "Sam")


def ask_without_waiting(learner):
    for text in QUESTIONS:
        learner.page.get_by_label("Your question").fill(text)
        learner.page.keyboard.press("Enter")


def test_a_message_that_did_not_get_through_stays_in_the_box(learner, bedside):
    bedside.stop()

    learner.page.get_by_label("Your question").fill("do you smoke")
    learner.press("Send")

    expect(learner.page.get_by_role("alert")).to_contain_text("did not get through")
    expect(learner.page.get_by_label("Your question")).to_have_value("do you smoke")
    bedside.serve()
    assert "gave up" in learner.say("do you smoke")


def test_questions_under_way_survive_a_reload_and_are_logged_once(learner):
    page = learner.page
    with learner.holding("**/say/") as held:
        ask_without_waiting(learner)
        expect(page.locator(".said")).to_have_text(QUESTIONS)
        learner.wait_until(lambda: held)
        # It arrives, but its answer never does.
        held.pop().fetch()

    page.reload()

    expect(page.locator(".reply")).to_contain_text(["gave up", "under my ribs"])
    page.reload()
    expect(page.locator(".said")).to_have_text(QUESTIONS)
    expect(page.get_by_label("Your question")).to_have_value("")


def test_a_failure_gives_the_questions_back_in_order_and_stops_the_finish(learner):
    with learner.holding("**/say/") as held:
        ask_without_waiting(learner)
        learner.press("Finish")
        learner.wait_until(lambda: held)
        held.pop().abort()
    expect(learner.page.get_by_role("alert")).to_contain_text("did not get through")

    learner.page.reload()

    expect(learner.page.get_by_label("Your question")).to_have_value(" ".join(QUESTIONS))
