"""A class chats on SQLite, while an author previews and imports a 50 MB sheet into the same patient."""

import argparse
import asyncio
import re
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import httpx

from benchmarks.data import DATA, read_rows, write_dialogues
from benchmarks.load import Learner, describe, spoken_turns, talk
from tests.installation import PASSWORD, Installation

NAME, PAUSE = "Wilkins", 2.0


def rows_filling(size: int) -> Iterator[tuple[str, str, str]]:
    rows = read_rows("patient/dialogues.csv")
    for copy in count():
        for row in rows:
            cells = f"{copy}-{row['dialogue']}", f"{row['text']} {copy}", row["question"]
            if (size := size - len(",".join(cells)) - 1) < 0:
                return
            yield cells


def preview_and_import(bedside: Installation, sheet: Path) -> str:
    """As the page does it."""
    with httpx.Client(base_url=bedside.address, timeout=600) as author:
        author.get("/sign-in/")
        form = {"username": "ada", "password": PASSWORD, "csrfmiddlewaretoken": author.cookies["csrftoken"]}
        author.post("/sign-in/", data=form)
        author.headers["X-CSRFToken"], started = author.cookies["csrftoken"], time.perf_counter()
        page = author.post("/c/1/import/preview/", files={"files": (sheet.name, sheet.read_bytes())})
        [job] = set(re.findall(r"/c/1/import/\d+/", page.text))
        while not (digest := re.search(r'name="digest" value="(\w+)"', page.text)):
            time.sleep(1)
            page = author.get(job)
        previewed = time.perf_counter()
        page = author.post(job, data={"digest": digest[1], "apply": "one"})
        while not page.is_redirect:
            assert "<progress" in page.text, "The import failed."
            time.sleep(1)
            page = author.get(job)
        return f"Previewed in {previewed - started:.0f} s, and imported in {time.perf_counter() - previewed:.0f} s."


async def measure(bedside: Installation, megabytes: int, learners: int) -> None:
    write_dialogues(sheet := bedside.folder / "log.csv", rows_filling(megabytes * 10**6))
    bedside.run("import", "--character", NAME, DATA / "patient" / "questions.csv", DATA / "patient" / "dialogues.csv")
    bedside.run("train", NAME)
    api, port = bedside.api(NAME), bedside.serve().port
    chatting, texts = [Learner(port, NAME, api.token) for _ in range(learners)], spoken_turns()
    for learner in chatting:
        await learner.start([next(texts)])
    times: list[float | None] = []
    importing = asyncio.create_task(asyncio.to_thread(preview_and_import, bedside, sheet))
    while not importing.done():
        times += await talk(chatting, texts, PAUSE, 20)
    print(f"{importing.result()} There are now {bedside.python('print(Turn.objects.count())')} turns.")
    print(describe(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=50)
    parser.add_argument("--learners", type=int, default=30)
    with tempfile.TemporaryDirectory() as folder:
        bedside = Installation(Path(folder))
        try:
            asyncio.run(measure(bedside, **vars(parser.parse_args())))
        finally:
            bedside.remove()


if __name__ == "__main__":
    main()
