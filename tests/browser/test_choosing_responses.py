from playwright.sync_api import expect

WORRY = "Is anything worrying you?"


def test_the_demo_repeats_itself_and_confides_only_when_reassured(demo_author, visit):
    learner = visit().start_interview(demo_author.share_link(), "Sam")

    assert not learner.say("Where does it hurt?").startswith("As I said")
    assert learner.say("where is the pain").startswith("As I said")
    assert "bottle" not in learner.say("How much do you drink?")
    learner.say("Everything you tell me is confidential")
    assert "most of a bottle" in learner.say("How much do you drink?")


def test_an_annotators_pick_changes_the_reply(demo_author, visit):
    author, page, link = demo_author, demo_author.page, demo_author.share_link()
    first = visit().start_interview(link, "Sam").say(WORRY)
    better = "I'd rather not think about it" if "scared" in first else "I'm scared"

    for name in ("Annotate", "Dialogues"):
        author.follow(name)
    page.get_by_role("row").filter(has_text=WORRY).filter(has_text="Sam").get_by_role("link").click()
    expect(page.locator("#turn-text")).to_have_text(WORRY)
    page.keyboard.press("b")
    page.locator("#choices").get_by_role("button", name=better).click()
    expect(page.locator("#decisions .badge").first).to_have_text("Saved")
    author.follow("Questions")
    author.retrain(2)
    author.publish()

    assert visit().start_interview(link, "Kim").say(WORRY).startswith(better)


def test_an_author_writes_a_response_with_a_condition_and_a_fact(demo_author):
    author, page = demo_author, demo_author.page
    author.open_question("Do you drink alcohol?")
    author.follow("Add more responses, or conditions")
    form = page.locator("#new-response")
    form.get_by_label("Another response").fill("I told you, {tipple}.")
    form.get_by_label("When to say it").select_option(label="When it is asked again")
    author.press("Add response")
    second = page.get_by_role("region", name="Response 2")
    expect(second).to_contain_text("no fact fills {tipple}")
    second.get_by_text("Intention and emotion").click()
    second.get_by_label("Emotion tags").fill("Annoyed")
    author.press("Save", second)
    expect(second.locator("summary")).to_contain_text("Annoyed")

    author.follow("fill in 1 missing fact")
    page.get_by_label("Value of tipple").fill("red")
    author.press("Fill in")
    expect(author.status).not_to_contain_text("missing fact")
    page.get_by_label("Value of tipple").fill("white wine")
    page.keyboard.press("Enter")
    expect(author.toast).to_contain_text("Changed the fact")
    author.retrain(2)

    assert [author.try_it("Do you drink alcohol?") for _ in range(2)] == ["Yes, some wine.", "I told you, white wine."]
