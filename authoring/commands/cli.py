"""The `bedside` command. Each subcommand is a module of `commands`, with a `run` that may return an exit status."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from authoring.base.errors import Refusal


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ValueError(text)
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "bedside",
        description="Build characters that answer free-form questions. BEDSIDE_HOME names the data folder.",
    )
    top.add_argument("--version", action="version", version=version("bedside"))
    commands = top.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, purpose: str, *, character: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(module=module)
        if character:
            sub.add_argument("name", metavar="NAME", help="the character")
        return sub

    serve = command("serve", "serve", "run the web server and a worker")
    serve.add_argument("--port", type=port, default=8000, help="default: 8000")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this computer only)")
    serve.add_argument("--processes", type=int, default=2, metavar="N", help="web processes (default: 2)")
    serve.add_argument("--no-worker", action="store_true", help="leave the jobs to `bedside worker`")
    serve.add_argument("--no-browser", action="store_true", help="do not open the first account's link")

    command("worker", "worker", "run jobs, and no web server")

    importing = command("import", "import_files", "import files or folders, all or nothing")
    importing.add_argument("--character", required=True, metavar="NAME", help="created if it is new")
    importing.add_argument("--bot", metavar="NAME", help="one bot of a ChatScript project (default: its default bot)")
    importing.add_argument("--bank", choices=["history"], help="turn a bank on, as a station script does by itself")
    importing.add_argument("files", metavar="FILE", nargs="+", type=Path)

    export = command("export", "export", "write a character out, in the format of the file's suffix", character=True)
    export.add_argument("file", metavar="FILE", type=Path)
    export.add_argument("--without-names", action="store_true", help="leave out learners' and annotators' names")

    command("train", "train", "train, and publish the result", character=True)

    ask = command("ask", "ask", "answer one text a line; an empty line starts a new dialogue", character=True)
    ask.add_argument("--json", action="store_true", help="write one JSON object for each text")
    ask.add_argument("--language-model", action="store_true", help="have it read doubtful texts, as in an interview")

    evaluate = command("evaluate", "evaluate", "cross-validate by dialogue", character=True)
    evaluate.add_argument("--json", action="store_true", help="write one JSON object")
    experiments = command("experiments", "experiments", "print the two papers' experiments", character=True)
    experiments.add_argument("--only", choices=["questions", "responses"], help="just one paper's tables")
    for scoring in (evaluate, experiments):
        scoring.add_argument("--test", metavar="FILE", type=Path, help="train on everything, and score this sheet")

    backup = command("backup", "backup", "write everything in the data folder and database to one file")
    backup.add_argument("file", metavar="FILE", type=Path)
    restore = command("restore", "restore", "bring a backup back, onto SQLite or PostgreSQL")
    restore.add_argument("file", metavar="FILE", type=Path)
    restore.add_argument("--replace", action="store_true", help="replace the data that is here, after backing it up")

    token = command("token", "token", "make an API token, and print it last", character=True)
    token.add_argument("--full", action="store_true", help="also for importing, exporting and training")

    fetch = command("fetch", "fetch", "download every sentence encoder now, for use with no network")
    fetch.add_argument("--into", metavar="FOLDER", type=Path, help="also copy them there, for BEDSIDE_MODELS")

    password = command("password", "password", "set a new password for an account")
    password.add_argument("username")
    return top


def _set_up_django() -> None:
    try:
        django.setup()
    except ValueError as error:
        # Such as an unknown time zone, or a word where a number belongs.
        raise ImproperlyConfigured(error) from None


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    os.environ["DJANGO_SETTINGS_MODULE"] = "authoring.site.settings"
    if getattr(options, "host", "localhost") not in ("127.0.0.1", "::1", "localhost"):
        os.environ["BEDSIDE_ON_A_NETWORK"] = "1"
    if isinstance(sys.stdout, TextIOWrapper):
        # A terminal that cannot show a letter must not stop a command.
        sys.stdout.reconfigure(errors="backslashreplace")
    # By default Python stops every thread to look for garbage several times a second, which slows imports and chat.
    gc.set_threshold(50_000, 20, 100)
    # Nor need it look for any on its way out.
    atexit.register(gc.freeze)
    try:
        _set_up_django()
        import_module("authoring.backups.upgrade").prepare_database()
        return import_module(f"authoring.commands.{options.module}").run(options) or 0
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except BrokenPipeError:
        # Whatever read the output has stopped. Python's own flush at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"{error.filename}: {error.strerror}." if error.filename else error, file=sys.stderr)
    except ImproperlyConfigured as error:
        print(f"A setting is wrong: {error}", file=sys.stderr)
    except DatabaseError as error:
        print(f"The database cannot be used: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


if __name__ == "__main__":
    sys.exit(main())
