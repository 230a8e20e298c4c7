"""A save brings the page up to date, whatever the author has gone on to do meanwhile."""

from playwright.sync_api import expect

# Runs as soon as the fresh page is in place, before any timer can.
SEARCH_AT_ONCE = """() => new MutationObserver((_, observer) => {
  observer.disconnect();
  const search = document.querySelector("[type=search]");
  search.value = "ibuprofen";
  search.dispatchEvent(new Event("input", { bubbles: true }));
}).observe(document.querySelector("#messages"), { childList: true })"""


def add_question(author):
    author.page.locator("summary", has_text="Add a question").click()
    author.page.get_by_label("Question", exact=True).fill("Do you keep bees?")
    author.press("Add question")


def expect_only_the_ibuprofen_questions(author):
    expect(author.toast).to_contain_text("Do you keep bees?")
    expect(author.page.get_by_label("Search")).to_have_value("ibuprofen")
    expect(author.page.get_by_role("link", name="Hello", exact=True)).to_have_count(0)
    expect(author.page.get_by_role("link", name="Do you take ibuprofen?")).to_be_visible()


def test_a_search_typed_the_moment_that_a_save_ends_is_run(demo_author):
    demo_author.page.evaluate(SEARCH_AT_ONCE)

    add_question(demo_author)

    expect_only_the_ibuprofen_questions(demo_author)


def test_a_search_typed_during_a_save_keeps_its_text_its_results_and_the_cursor(demo_author):
    page = demo_author.page
    with demo_author.holding("**/*"):
        add_question(demo_author)
        page.get_by_label("Search").fill("ibuprofen")
        page.wait_for_url("**q=ibuprofen*")
        page.keyboard.press("ArrowLeft")

    expect_only_the_ibuprofen_questions(demo_author)
    expect(page.get_by_label("Search")).to_be_focused()
    expect(page.get_by_label("Search")).to_have_js_property("selectionStart", 8)


def test_an_author_who_moves_to_the_next_field_during_a_save_can_go_on_typing(demo_author):
    page = demo_author.page
    demo_author.follow("Concepts")
    second = page.get_by_label("Words of tobacco")
    with demo_author.holding("**/*"):
        page.get_by_label("Words of alcohol").fill("alcohol, mead")
        page.keyboard.press("Enter")
        second.fill("tobacco, sn")
    expect(demo_author.toast).to_contain_text("Changed the concept")

    page.keyboard.type("uff")

    expect(second).to_have_value("tobacco, snuff")


def test_ticks_and_choices_survive_another_save(demo_author):
    page = demo_author.page
    page.get_by_label("Topic", exact=True).select_option(index=1)
    page.wait_for_url("**topic=*")
    chosen = page.get_by_label("Topic", exact=True).input_value()
    box = page.locator("[name=ticked]").first
    box.check()

    add_question(demo_author)

    expect(demo_author.toast).to_contain_text("Do you keep bees?")
    expect(page.get_by_label("Topic", exact=True)).to_have_value(chosen)
    expect(box).to_be_checked()


def save_two_concepts_at_once(author, second_words):
    """The first answer replaces the page, and with it the second form, before the second is answered."""
    page = author.page
    author.follow("Concepts")
    with author.holding("**/*") as held:
        for name, words in (("alcohol", "alcohol, mead"), ("tobacco", second_words)):
            page.get_by_label(f"Words of {name}").fill(words)
            page.keyboard.press("Enter")
        author.wait_until(lambda: len(held) == 2)
        held.pop(0).continue_()
        expect(author.toast).to_contain_text("alcohol")


def test_a_save_that_overlaps_another_is_shown_and_can_be_edited_again(demo_author):
    save_two_concepts_at_once(demo_author, "tobacco,snuff")

    words = demo_author.page.get_by_label("Words of tobacco")
    expect(demo_author.toast).to_contain_text("tobacco")
    expect(words).to_have_value("tobacco, snuff")
    words.fill("tobacco,cigar")
    words.press("Enter")
    expect(words).to_have_value("tobacco, cigar")


def test_the_refusal_of_a_save_that_overlaps_another_is_shown(demo_author):
    save_two_concepts_at_once(demo_author, "x" * 3000)

    expect(demo_author.page.get_by_role("alert")).to_be_visible()
    expect(demo_author.page.get_by_label("Words of tobacco")).to_have_value("x" * 3000)


def test_a_question_tried_before_the_pane_has_loaded_is_answered(demo_author):
    page = demo_author.page
    with demo_author.holding("**/try/", "GET"):
        page.reload()
        page.get_by_label("Ask the character").fill("do you smoke")
        page.keyboard.press("Enter")

    expect(page.locator("#tried .reply")).to_contain_text("gave up")
