"""A stand-in for an OpenAI-compatible server, which does as each test tells it."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-7f3a9c"


def completion(content, finish_reason="stop", refusal=None):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    message = {"role": "assistant", "content": text, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, {}, {"object": "chat.completion", "choices": [choice], "usage": {"total_tokens": 100}}


def error(status, **headers):
    return status, headers, {"error": {"message": f"Incorrect API key provided: {KEY}"}}


def material(request):
    return json.loads(request["messages"][-1]["content"])


def picking(*questions):
    def respond(request):
        ids = [line["id"] for line in material(request)["lines"] if line["question"] in questions]
        return completion({"act": "answer", "lines": ids})

    return respond


class LanguageServer(ThreadingHTTPServer):
    """`script` holds its next responses, and the last is repeated. Each may be a function of the request."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.released = [], [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def hang(self, request):
        self.released.wait(120)
        return completion({"act": "unsure", "lines": []})

    def __exit__(self, *arguments):
        self.released.set()
        self.shutdown()
        super().__exit__(*arguments)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        script = self.server.script
        response = script.pop(0) if len(script) > 1 else script[0]
        if self.path != "/v1/chat/completions" or self.headers["Authorization"] != f"Bearer {KEY}":
            response = error(401 if self.path == "/v1/chat/completions" else 404)
        status, headers, body = response(request) if callable(response) else response
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(data)}.items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
