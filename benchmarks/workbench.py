"""Time and peak memory of every command, page and endpoint, on the patient and on ten times its turns."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.data import DATA, read_rows, write_dialogues
from tests.browser.visitor import Visitor, launch_chromium
from tests.installation import PASSWORD, Api, Installation

NAME = "Wilkins"
# Each further copy of the turns is worded anew, so that the encoder and the ranker have ten times the work.
OPENINGS = ("", "ok ", "so ", "and ", "right, ", "alright ", "well ", "now ", "thanks. ", "good. ")
RETRAINS = 5
RETRAIN_AND_ASK = """async () => {
    const until = async (condition) => { while (!condition()) await new Promise((next) => setTimeout(next, 5)); };
    const started = performance.now();
    const trained = new Promise((resolve) => addEventListener("trained", resolve, { once: true }));
    document.getElementById("retrain").click();
    await trained;
    document.querySelector("#try-it [name=text]").form.requestSubmit();
    await until(() => document.querySelector("#tried .reply"));
    const seconds = (performance.now() - started) / 1000;
    await until(() => document.getElementById("retrain"));
    return seconds;
}"""
Measure = tuple[str, float, float | None]
"""What was done, its seconds, and its peak megabytes."""


def copied_dialogues(scale: int) -> Iterator[tuple[str, str, str]]:
    """Every fifth dialogue is left for the annotators."""
    for copy, opening in enumerate(OPENINGS[:scale]):
        for row in read_rows("patient/dialogues.csv"):
            label = row["question"] if int(row["dialogue"]) % 5 else ""
            yield f"{copy}-{row['dialogue']}", opening + row["text"], label


def command(bedside: Installation, label: str, *arguments: object, stdin: str = "") -> Measure:
    with tempfile.TemporaryFile("w+") as lines:
        lines.write(stdin)
        lines.seek(0)
        started = time.perf_counter()
        options = {"env": bedside.environment, "cwd": bedside.folder, "stdin": lines, "stdout": subprocess.DEVNULL}
        process = subprocess.Popen([*bedside.command, *map(str, arguments)], **options)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`bedside {label}` failed.")
    return f"bedside {label}", time.perf_counter() - started, usage.ru_maxrss / 1024


def commands(bedside: Installation, scale: int, thorough: bool) -> Iterator[Measure]:
    write_dialogues(bedside.folder / "turns.csv", copied_dialogues(scale))
    (bedside.folder / "edit.csv").write_text("question,variant\nwhere is the pain,point to the sore spot")
    sheets = DATA / "patient" / "questions.csv", "turns.csv"
    yield command(bedside, "import, into a new folder", "import", "--character", NAME, *sheets)
    yield command(bedside, "import, again", "import", "--character", NAME, *sheets)
    yield command(bedside, "train, the first time", "train", NAME)
    bedside.run("import", "--character", NAME, "edit.csv")
    yield command(bedside, "train, after an edit", "train", NAME)
    yield command(bedside, "ask, one text", "ask", NAME, stdin="where does it hurt")
    texts = "".join(f"{row['text']} then\n\n" for row in read_rows("patient/dialogues.csv")[:1000])
    yield command(bedside, "ask, 1,000 new texts", "ask", NAME, stdin=texts)
    if scale == 1 or thorough:
        yield command(bedside, "evaluate", "evaluate", NAME)
    for ending in ("csv", "xlsx", "json", "top", "yml"):
        yield command(bedside, f"export, .{ending}", "export", NAME, f"out.{ending}")
    yield command(bedside, "backup", "backup", "all.zip")
    yield command(bedside, "restore --replace", "restore", "--replace", "all.zip")


def requests(bedside: Installation, scale: int) -> Iterator[Measure]:
    token = bedside.api(NAME).token
    # Not with -m, or each import's own process would load all that the benchmark does.
    script = [sys.executable, "-c", "from benchmarks.workbench_requests import main; main()", token, str(scale)]
    yield from json.loads(subprocess.run(script, env=bedside.environment, stdout=subprocess.PIPE, check=True).stdout)


def _edit_and_retrain(author: Visitor, api: Api, number: int) -> float:
    """The text is sent as soon as the page shows the new model."""
    page, text = author.page, f"could you show me sore spot number {number}"
    api.upload("edit.csv", f"question,variant\nwhere is the pain,{text}")
    page.goto("/c/1/")
    page.get_by_label("Ask the character").fill(text)
    return page.evaluate(RETRAIN_AND_ASK)


def in_the_browser(bedside: Installation) -> Iterator[Measure]:
    started = time.perf_counter()
    bedside.serve()
    yield "bedside serve, until it listens", time.perf_counter() - started, None
    next_turn = """() => new Promise((resolve) => {
        const started = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        const drawn = () => (document.getElementById("card").hidden ? requestAnimationFrame(drawn) : resolve(performance.now() - started));
        requestAnimationFrame(() => setTimeout(drawn));
    })"""  # noqa: E501
    with sync_playwright() as playwright:
        author = Visitor(launch_chromium(playwright).new_context(base_url=bedside.address).new_page(), bedside)
        author.sign_in("ada", PASSWORD)
        page = author.page
        loads: dict[str, list[float]] = {}
        for path in ("", "questions/", "failures/", "confusions/", "responses/", "confidence/", "evaluation/"):
            for _ in range(5):
                page.goto(f"/c/1/report/{path}")
                loads.setdefault(path, []).append(
                    page.evaluate("performance.getEntriesByType('navigation')[0].duration")
                )
        yield "Chromium: the slowest report page, loaded", max(map(median, loads.values())) / 1000, None
        api = bedside.api(NAME)
        waits = [_edit_and_retrain(author, api, number) for number in range(RETRAINS + 1)]
        yield "Chromium: from Retrain to the new model's reply, the worker's first", waits[0], None
        yield "Chromium: from Retrain to the new model's reply", median(waits[1:]), None
        page.goto("/c/1/annotate/")
        page.locator("#card").wait_for(timeout=600_000)
        keys = []
        for _ in range(100):
            keys.append(page.evaluate(next_turn))
            page.wait_for_timeout(150)
        yield "Chromium: from a key to the next turn, slowest of 100", max(keys) / 1000, None


def cell(seconds: float, megabytes: float | None) -> str:
    duration = f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
    return f"{duration} | {'' if megabytes is None else f'{megabytes:,.0f}' if megabytes >= 1 else '<1'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10], choices=range(1, 11))
    parser.add_argument("--thorough", action="store_true", help="also evaluate at larger scales: ten more trainings")
    options = parser.parse_args()
    scales = options.scales
    cells: dict[str, list[str]] = {}
    for scale in scales:
        with tempfile.TemporaryDirectory() as folder:
            bedside = Installation(Path(folder))
            try:
                steps = commands(bedside, scale, options.thorough), requests(bedside, scale), in_the_browser(bedside)
                for label, seconds, megabytes in chain(*steps):
                    cells.setdefault(label, []).append(cell(seconds, megabytes))
                    print(f"{scale}× {label}: {cells[label][-1]}", file=sys.stderr)
            finally:
                bedside.remove()
    print("| What | " + " | ".join(f"{scale}× | MB" for scale in scales) + " |\n|---|" + "--:|--:|" * len(scales))
    for label, row in cells.items():
        print(f"| {label} | {' | '.join(row + ['not run | '] * (len(scales) - len(row)))} |")


if __name__ == "__main__":
    main()
