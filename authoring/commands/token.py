from argparse import Namespace

from authoring.accounts.models import ApiToken
from authoring.accounts.tokens import create_token
from authoring.editing.characters import character_named


def run(options: Namespace) -> None:
    character, scope = character_named(options.name), ApiToken.Scope.FULL if options.full else ApiToken.Scope.CHAT
    secret = create_token(character, "From the command line", scope, by=None)
    print(
        f"{scope.label}, for {character}. It is not shown again. An owner can revoke it on the People page.\n{secret}"
    )
