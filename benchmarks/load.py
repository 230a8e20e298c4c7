"""A class on loopback: learners talk to six scripted patients, which are edited and retrained without a pause.

It uses SQLite, or the PostgreSQL and Redis that DATABASE_URL and REDIS_URL name.
"""

import argparse
import asyncio
import json
import random
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from pathlib import Path
from statistics import quantiles
from typing import Any

from benchmarks.data import DATA, read_rows
from tests.installation import Api, Installation

PATIENTS = 6
EARLIER_TURNS = 10
CHECKED_LEARNERS = 25
RUSH_SECONDS = 15


class Learner:
    """One kept-alive connection. It is plain asyncio, so that the load itself takes little of the two cores."""

    def __init__(self, port: int, patient: str, token: str) -> None:
        self.port, self.patient, self.token = port, patient, token
        self.chat: list[tuple[str, Any]] = []
        self.refusals: list[float] = []
        self.connection: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def start(self, texts: Sequence[str]) -> None:
        self.dialogue = (await self.post("dialogues", {"learner": "Learner"}))["id"]
        for text in texts:
            await self.say(text)

    async def say(self, text: str) -> bool:
        self.chat.append((text, await self.post(f"dialogues/{self.dialogue}/turns", {"text": text})))
        return self.chat[-1][1] is not None

    async def post(self, path: str, body: dict[str, str]) -> Any:
        """None for an error. A refusal is sent again, as the page does."""
        data, sent = json.dumps(body).encode(), time.perf_counter()
        reader, writer = self.connection = self.connection or await asyncio.open_connection("127.0.0.1", self.port)
        head = f"POST /api/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\n"
        writer.write(f"{head}Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)
        headers = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(headers.split(b"content-length: ")[1].split(b"\r\n")[0]))
        if b"connection: close" in headers:
            self.hang_up()
        if headers.startswith(b"http/1.1 429"):
            self.refusals.append(time.perf_counter() - sent)
            await asyncio.sleep(random.uniform(1.5, 3))
            return await self.post(path, body)
        return json.loads(reply) if headers.startswith(b"http/1.1 200") else None

    async def talk(self, texts: Iterator[str], pause: float, seconds: float) -> list[float | None]:
        """Each turn's seconds, counted from when it was due, or None for an error."""
        times: list[float | None] = []
        start = time.perf_counter()
        for number in count():
            # Anywhere within its span of time, so that turns bunch as real ones do.
            due = start + (number + random.random()) * pause if pause else time.perf_counter()
            if due > start + seconds:
                break
            await asyncio.sleep(due - time.perf_counter())
            times.append(time.perf_counter() - due if await self.say(next(texts)) else None)
        return times

    def hang_up(self) -> None:
        if self.connection:
            self.connection[1].close()
        self.connection = None


async def talk(learners: Sequence[Learner], texts: Iterator[str], pause: float, seconds: float) -> list[float | None]:
    talks = await asyncio.gather(*(learner.talk(texts, pause, seconds) for learner in learners))
    return [each for own in talks for each in own]


def describe(times: Sequence[float | None]) -> str:
    taken = [each * 1000 for each in times if each]
    cuts = quantiles(taken, n=100)
    spread = f"median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms, p99 {cuts[98]:.0f} ms, slowest {max(taken):.0f} ms"
    return f"{len(times):,} turns, {times.count(None)} errors; {spread}"


def spoken_turns() -> Iterator[str]:
    """None comes twice in a run of the usual size, so the server has read none of them before."""
    return cycle(dict.fromkeys(filter(None, (DATA / "spoken-turns.txt").read_text(encoding="utf-8").splitlines())))


def keep_retraining(apis: Sequence[Api], over: threading.Event, variants: bool) -> int:
    """Each patient's second new model is published."""
    for number, api in enumerate(cycle(apis)):
        if over.is_set():
            break
        variant = f"do you have {number} hives" if variants else ""
        api.upload("edit.csv", f"question,variant,answer\nDo you keep bees?,{variant},Only {number} hives.")
        job = api.post("train", publish=number // len(apis) == 1)
        while api.get(f"jobs/{job['id']}")["state"] in ("queued", "running"):
            time.sleep(0.3)
    return number


def changed_replies(bedside: Installation, learners: Sequence[Learner]) -> str:
    """Each of the first learners' turns again, on a calm machine, with the same model and history."""
    code = f"""
from authoring.dialogues.logs import log_from_json
from authoring.training.store import answering_model, load
same = []
for dialogue in Dialogue.objects.filter(token__in={[each.dialogue for each in learners[:CHECKED_LEARNERS]]}):
    logs = [log_from_json(turn.text, turn.log) for turn in dialogue.turns.order_by("position")]
    for at, log in enumerate(logs):
        model = load(answering_model(dialogue.character_id, log.model))
        calm = model.answer(log.exchange.text, [each.exchange for each in logs[:at]])
        same.append((calm.reply, calm.questions) == (log.exchange.reply, log.exchange.questions))
print(same.count(False), "of", len(same))
"""
    return bedside.python(code)


async def measure(
    bedside: Installation, size: int, pause: float, seconds: float, processes: int, variants: bool
) -> None:
    stations = sorted(path.parent for path in (DATA / "stations").glob("*/script.md"))[:: 60 // PATIENTS]
    apis = []
    for station in stations:
        bedside.run("import", "--character", station.name, station / "script.md")
        bedside.run("train", station.name)
        apis.append(Api(bedside.address, bedside.run("token", station.name, "--full").stdout.split()[-1]))
    # With an account, the server makes no demo.
    bedside.python("User.objects.create_user('ada')")
    port = bedside.serve("--processes", processes).port
    learners = [
        Learner(port, each.name, api.token) for each, api in islice(cycle(zip(stations, apis, strict=True)), size)
    ]
    for learner in learners:
        await learner.start([row["text"] for row in read_rows(f"stations/{learner.patient}/turns.csv")[:EARLIER_TURNS]])
    texts, over = spoken_turns(), threading.Event()
    retraining = asyncio.create_task(asyncio.to_thread(keep_retraining, apis, over, variants))
    paced = await talk(learners, texts, pause, seconds)
    over.set()
    print(f"{size} learners, during {await retraining} retrains: {describe(paced)}", flush=True)
    started = time.perf_counter()
    rush = await talk(learners, texts, 0, RUSH_SECONDS)
    print(f"The same, never pausing: {len(rush) / (time.perf_counter() - started):.0f} a second, {describe(rush)}")
    if refusals := [each for learner in learners for each in learner.refusals]:
        print(f"Refused, and sent again: {describe(refusals)}")
    for learner in learners:
        learner.hang_up()
    logged = bedside.python("print(Turn.objects.filter(log__isnull=False).count())")
    print(f"Sent {sum(len(each.chat) for each in learners)} turns in all, and {logged} are logged.")
    print(f"Replies that differ from a calm patient's: {changed_replies(bedside, learners)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", dest="size", type=int, default=500)
    parser.add_argument("--pause", type=float, default=10, help="the seconds in which each learner sends one turn")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--processes", type=int, default=2, help="web processes")
    parser.add_argument("--variants", action="store_true", help="edits add variants, so that each turn has two rankers")
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        bedside = Installation(Path(folder))
        try:
            asyncio.run(measure(bedside, **vars(options)))
        finally:
            bedside.remove()


if __name__ == "__main__":
    main()
