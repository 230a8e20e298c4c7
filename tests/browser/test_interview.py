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


def test_questions_that_did_not_get_through_are_each_sent_again_and_hold_up_the_finish(learner):
    page = learner.page
    page.context.set_offline(True)
    ask_without_waiting(learner)
    learner.hand_in()
    expect(page.get_by_role("alert")).to_contain_text("did not get through")

    page.context.set_offline(False)

    expect(page.locator(".reply")).to_contain_text(["gave up", "under my ribs"])
    page.reload()
    expect(page.locator(".said")).to_have_text(QUESTIONS)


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


def test_a_question_that_is_refused_for_overload_is_tried_again(learner):
    learner.page.route("**/say/", lambda route: route.fulfill(status=429, json={"message": "Busy."}), times=1)

    assert "gave up" in learner.say("do you smoke")


def test_finishing_sends_a_question_that_is_still_in_the_box(learner):
    learner.page.get_by_label("Your question").fill("do you smoke")

    learner.hand_in()

    expect(learner.page.get_by_role("heading", name="Transcript")).to_be_visible()
    expect(learner.page.locator(".said")).to_have_text(["do you smoke"])


# Stands in for the browser's speech interfaces, which a test machine lacks.
SPEECH = """
window.spoken = [];
Object.defineProperty(window, "speechSynthesis", { value: { speak: ({ text }) => spoken.push(text), cancel() {} } });
window.SpeechRecognition = class {
  start() {
    setTimeout(() => {
      window.heard ? this.onresult({ results: [[{ transcript: heard }]] }) : this.onerror({ error: "no-speech" });
      this.onend();
    });
  }
};
"""


def test_speech_is_off_until_it_is_turned_on_and_then_goes_in_and_out(learner):
    page = learner.page
    page.add_init_script(SPEECH)
    page.reload()
    learner.say("hello")
    assert page.evaluate("spoken") == []
    page.get_by_label("Read replies aloud").check()
    page.get_by_label("Use the microphone").check()

    learner.press("Speak")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was heard")
    page.evaluate("window.heard = 'do you smoke'")
    learner.press("Speak")

    expect(page.locator(".reply").last).to_contain_text("gave up")
    assert page.evaluate("spoken") == [page.locator(".reply").last.inner_text()]
