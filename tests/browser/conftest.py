from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import TRAINING, Visitor, launch_chromium

expect.set_options(timeout=30_000)


@pytest.fixture
def chromium():
    """Started for each test: while Playwright's event loop runs, Django refuses queries in other tests."""
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium, bedside):
    """Makes visitors, each with cookies of their own. A script error or a blocked resource fails the test."""
    visitors = []

    def new_visitor(**options):
        visitors.append(Visitor(chromium.new_context(base_url=bedside.address, **options).new_page(), bedside))
        return visitors[-1]

    yield new_visitor
    assert [fault for visitor in visitors for fault in visitor.faults] == []
    assert "Traceback" not in bedside.output


@pytest.fixture
def author(visit, bedside):
    """The first account, signed in on a running server."""
    bedside.serve()
    return visit().create_account(bedside.first_account_link, "ada")


@pytest.fixture
def phone(visit):
    return visit(viewport={"width": 375, "height": 740}, has_touch=True, is_mobile=True)


@pytest.fixture
def demo_author(visit, bedside, prepare):
    """That author, in a published patient with annotated dialogues and no bank, which takes the demo's place."""
    name, patient = "Maria Okafor (demo)", Path(__file__).parents[1] / "annotated_patient.json"
    bedside.copy_from(prepare(("import", "--character", name, patient), ("train", name))).serve("--processes=1")
    author = visit().create_account(bedside.first_account_link, "ada")
    author.open_character("Maria Okafor (demo)")
    expect(author.status).to_contain_text("Published", timeout=TRAINING)
    return author
