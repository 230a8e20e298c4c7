import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.urls import reverse
from waitress import create_server

from authoring.commands import admission
from tests.installation import wait_for


@pytest.mark.parametrize("turn", [reverse("api:send_a_turn", args=["abc"]), reverse("say", args=["link", "abc"])])
def test_turns_wait_in_line_and_past_the_limit_are_refused_at_once(monkeypatch, turn):
    monkeypatch.setattr(admission, "MOST_WAITING", 2)
    free, answered = threading.Event(), []

    def slow(environ, start_response):
        answered.append(environ["QUERY_STRING"])
        free.wait(60)
        start_response("200 OK", [])
        return [b""]

    server = create_server(slow, host="127.0.0.1", port=0, threads=1)
    admission.refuse_turns_when_busy(server)
    threading.Thread(target=server.run, daemon=True).start()
    address, line = f"http://127.0.0.1:{server.effective_port}", server.task_dispatcher.queue

    with ThreadPoolExecutor(4) as pool:
        sent = []
        for number, path in enumerate([turn, turn, turn, "/sign-in/"]):
            sent.append(pool.submit(httpx.post, f"{address}{path}?{number}", timeout=60))
            wait_for(lambda waiting=number: answered and len(line) == waiting, 30)
        refused = httpx.post(f"{address}{turn}?refused")
        free.set()

    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert "busy" in refused.json()["message"]
    assert [each.result().status_code for each in sent] == [200] * 4
    assert httpx.post(f"{address}{turn}?again").status_code == 200
    assert answered == ["0", "1", "2", "3", "again"]
    server.trigger.pull_trigger(server.close)
