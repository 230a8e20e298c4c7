"""A course site on this machine. Open edX's LTI library makes its launches and checks all that Bedside signs.

That library has no registration, roster or score endpoints, so those follow the 1EdTech specifications.
"""

import json
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from lti_consumer.data import Lti1p3LaunchData
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ROLES = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
SUBMIT = "<script>document.forms[0].submit()</script>"
SCOPES = "https://purl.imsglobal.org/spec/"


def new_key():
    key, options = (
        rsa.generate_private_key(65537, 2048),
        (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8),
    )
    return key.private_bytes(*options, serialization.NoEncryption()).decode()


KEY = new_key()


class CourseSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        # By another name than Bedside's, so that a browser takes its frames for cross-site ones.
        self.address = f"http://localhost:{self.server_port}"
        self.tool, self.tool_key, self.picked = {}, None, None
        self.people, self.scores, self.score_statuses = {}, [], []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def consumer(self, key=KEY):
        launch, keys = self.tool.get("redirect_uris", [""]), None if self.tool_key else self.tool.get("jwks_uri")
        login = self.tool.get("initiate_login_uri")
        consumer = LtiAdvantageConsumer(
            self.address, login, launch[0], "client", "7", key, "k1", launch, self.tool_key, keys
        )
        consumer.enable_deep_linking(launch[0], f"{self.address}/picked")
        return consumer

    def login_url(self, person, picking=False):
        kind = "LtiDeepLinkingRequest" if picking else "LtiResourceLinkRequest"
        return self.consumer().prepare_preflight_url(Lti1p3LaunchData(person, "", "c", "link", message_type=kind))

    def launch_form(self, asked, key=KEY):
        consumer, (name, role) = self.consumer(key), self.people[asked["login_hint"]]
        consumer.set_user_data(asked["login_hint"], role, name)
        consumer.set_resource_link_claim("link")
        consumer.set_context_claim("course-1", context_title="Clinical skills")
        consumer.enable_nrps(f"{self.address}/roster")
        if self.picked:
            consumer.set_custom_parameters(self.picked["custom"])
            consumer.enable_ags(f"{self.address}/items", f"{self.address}/items/1?type=7")
        return consumer.generate_launch_request(asked)

    def answer(self, path, query, body, token):
        """A status, a body, and headers."""
        form = dict(parse_qsl(body))
        match path:
            case "/configuration":
                endpoints = {
                    f"{name}_endpoint": f"{self.address}/{name}" for name in ("registration", "authorization", "token")
                }
                return 200, endpoints | {"issuer": self.address, "jwks_uri": f"{self.address}/keys"}
            case "/registration" if token == "secret":
                self.tool = json.loads(body)
                return 201, self.tool | {"client_id": "client", TOOL: self.tool[TOOL] | {"deployment_id": "7"}}
            case "/keys":
                return 200, self.consumer().get_public_keyset()
            case "/token":
                return 200, self.consumer().access_token(form)
            case "/frame":
                return (
                    200,
                    f'<iframe title="Activity" src="{escape(query["src"])}" width="100%" height="700"></iframe>',
                )
            case "/authorization":
                fields = "".join(
                    f'<input type="hidden" name="{n}" value="{v}">' for n, v in self.launch_form(query).items()
                )
                return (
                    200,
                    f'<form method="post" action="{query["redirect_uri"]}">{fields}</form>{SUBMIT}',
                )
            case "/picked":
                [self.picked] = self.consumer().check_and_decode_deep_linking_token(form["JWT"])
                return 200, f"<h1>Added {escape(self.picked['title'])}</h1>"
            case "/roster" if self.consumer().check_token(
                token, [f"{SCOPES}lti-nrps/scope/contextmembership.readonly"]
            ):
                roles = {"student": "Learner", "instructor": "Instructor"}
                members = [
                    {"user_id": pk, "name": name, "roles": [ROLES + roles[role]]}
                    for pk, (name, role) in self.people.items()
                ]
                if query.get("Page") == "Two":
                    return 200, {"members": members[2:]}
                return 200, {"members": members[:2]}, {"Link": f'<{self.address}/roster?Page=Two>; rel="next"'}
            case "/items/1/scores" if query == {"type": "7"} and self.consumer().check_token(
                token, [f"{SCOPES}lti-ags/scope/score"]
            ):
                if self.score_statuses:
                    return self.score_statuses.pop(), {}
                self.scores.append((json.loads(body)["userId"], json.loads(body)["scoreGiven"]))
                return 200, {}
        return 404, {}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        status, content, *headers = self.server.answer(address.path, dict(parse_qsl(address.query)), body, token)
        is_page = isinstance(content, str)
        self.send_response(status)
        for name, value in {"Content-Type": "text/html" if is_page else "application/json", **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(
            (
                f'<meta name="viewport" content="width=device-width">{content}' if is_page else json.dumps(content)
            ).encode()
        )

    do_POST = do_GET

    def log_message(self, *_):
        pass
