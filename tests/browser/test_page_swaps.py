"""A save replaces the middle of the page, whatever the author has gone on to do meanwhile."""

from contextlib import contextmanager

from playwright.sync_api import expect

# Runs as soon as the fresh page is in place, before any timer can.
SEARCH_AT_ONCE = """() => new MutationObserver((_, observer) => {
  observer.disconnect();
  const search = document.querySelector("[type=search]");
  search.value = "ibuprofen";
  search.dispatchEvent(new Event("input", { bubbles: true }));
}).observe(document.querySelector(".frame"), { childList: true })"""


def add_question(author):
    author.page.locator("summary", has_text="Add a question").click()
    author.page.get_by_label("Question", exact=True).fill("Do you keep bees?")
    author.press("Add question")


@contextmanager
def slow_save(page):
    """Saves that begin inside the block do not reach the server until it ends."""
    held = []
    page.route("**/*", lambda route: held.append(route) if route.request.method == "POST" else route.continue_())
    yield
    [save] = held
    save.continue_()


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
    with slow_save(page):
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
    with slow_save(page):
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
