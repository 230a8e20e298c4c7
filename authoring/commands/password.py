from argparse import Namespace

from axes.utils import reset
from django.core.management import CommandError, call_command

from authoring.base.errors import Refusal


def run(options: Namespace) -> None:
    try:
        call_command("changepassword", options.username)
    except CommandError as error:
        raise Refusal(str(error)) from None
    except EOFError:
        raise Refusal("No password was typed, so nothing was changed.") from None
    reset(username=options.username)
