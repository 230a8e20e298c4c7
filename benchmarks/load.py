"""A class on loopback: each learner sends a turn every two seconds, while the patient retrains again and again.

The second of those models is published during the class.
It uses SQLite, or the PostgreSQL and Redis that DATABASE_URL and REDIS_URL name.
"""

import argparse
import asyncio
import json
import tempfile
import threading
import time
from itertools import cycle, product
from pathlib import Path
from statistics import quantiles
from typing import Any

from benchmarks.data import DATA, read_dialogues, read_rows, write_dialogues
from tests.installation import Installation

PAUSE = 2.0
NAME = "Wilkins"
UNUSED_OPENINGS = cycle(map(" ".join, product(["ok", "so", "alright", "well", "great"], repeat=2)))


class Learner:
    """One kept-alive connection. It is plain asyncio, so that the load itself takes little of the two cores."""

    def __init__(self, port: int, token: str) -> None:
        self.port, self.token = port, token

    async def start(self) -> None:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.dialogue = (await self.post("dialogues", {"learner": "Learner"}))["id"]

    async def post(self, path: str, body: dict[str, str]) -> Any:
        data = json.dumps(body).encode()
        head = f"POST /api/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\n"
        self.writer.write(
            f"{head}Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data
        )
        headers = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        reply = await self.reader.readexactly(int(headers.split(b"content-length: ")[1].split(b"\r\n")[0]))
        return json.loads(reply) if headers.startswith(b"http/1.1 200") else None

    async def talk(self, texts: list[str], first: float, pause: float, end: float) -> list[float | None]:
        """Each turn's seconds, counted from when it was due, or None for an error."""
        times: list[float | None] = []
        for number, text in enumerate(texts):
            due = first + number * pause if pause else time.perf_counter()
            if due > end:
                break
            await asyncio.sleep(due - time.perf_counter())
            answer = await self.post(f"dialogues/{self.dialogue}/turns", {"text": text})
            times.append(answer and time.perf_counter() - due)
        self.writer.close()
        return times


async def run_class(port: int, token: str, size: int, pause: float, seconds: float) -> list[float | None]:
    """Seven texts in ten are new to the server, as in the corpus: they get an opening that no earlier class used."""
    openings = [next(UNUSED_OPENINGS) for _ in range(7)]
    said = [turn.text for dialogue in read_dialogues("patient/dialogues.csv") for turn in dialogue.turns]
    texts = [f"{opening} {text}" if n % 10 < 7 else text for opening in openings for n, text in enumerate(said)]
    learners = [Learner(port, token) for _ in range(size)]
    for learner in learners:
        await learner.start()
    now = time.perf_counter()
    talks = [
        learner.talk(texts[number * 100 :][:100], now + pause * number / size, pause, now + seconds)
        for number, learner in enumerate(learners)
    ]
    return [seconds for times in await asyncio.gather(*talks) for seconds in times]


def describe(times: list[float | None], seconds: float) -> str:
    cuts = quantiles([each * 1000 for each in times if each], n=100)
    spread = f"median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms, p99 {cuts[98]:.0f} ms"
    return f"{len(times):,} turns, {len(times) / seconds:.0f} a second, {times.count(None)} errors; {spread}"


def first_dialogues(count: int | None) -> list[tuple[str, str, str]]:
    rows = [(row["dialogue"], row["text"], row["question"]) for row in read_rows("patient/dialogues.csv")]
    kept = set(list(dict.fromkeys(row[0] for row in rows))[:count])
    return [row for row in rows if row[0] in kept]


def measure(bedside: Installation, dialogues: int | None, learners: int, seconds: float, processes: int) -> None:
    sheet = bedside.folder / "dialogues.csv"
    write_dialogues(sheet, first_dialogues(dialogues))
    bedside.run("import", "--character", NAME, DATA / "patient" / "questions.csv", sheet)
    bedside.run("train", NAME)
    api = bedside.api(NAME)
    port = bedside.serve("--processes", processes).port
    over = threading.Event()
    models: list[int] = []

    def keep_retraining() -> None:
        while not over.is_set():
            job = api.post("train", publish=len(models) == 1)
            while (job := api.get(f"jobs/{job['id']}"))["state"] in ("queued", "running"):
                time.sleep(0.5)
            models.append(job["model"])

    time.sleep(3)
    warm_up = asyncio.run(run_class(port, api.token, 20, 0, 5))
    retraining = threading.Thread(target=keep_retraining)
    retraining.start()
    try:
        paced = asyncio.run(run_class(port, api.token, learners, PAUSE, seconds))
    finally:
        over.set()
        retraining.join()
    print(f"{learners} learners, during {len(models)} trainings: {describe(paced, seconds)}")
    flat_out = asyncio.run(run_class(port, api.token, 100, 0, 15))
    print(f"100 learners who never pause, with no training: {describe(flat_out, 15)}")
    logged = bedside.python("print(Turn.objects.filter(log__isnull=False).count())")
    print(f"Sent {len(warm_up + paced + flat_out)} turns in all, and {logged} are logged.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--processes", type=int, default=2, help="web processes")
    parser.add_argument("--dialogues", type=int, help="train on only this many, as a young character would")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bedside = Installation(Path(folder))
        try:
            measure(bedside, **vars(options))
        finally:
            bedside.remove()


if __name__ == "__main__":
    main()
