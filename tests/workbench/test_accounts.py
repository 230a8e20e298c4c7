from datetime import timedelta

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from authoring.accounts.joining import first_account_path
from authoring.accounts.models import Role

PASSWORD = "a long ward round"


def sign_up(address, name):
    return Client().post(address, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password})


def test_the_first_account_owns_what_was_imported_before_it(character):
    sign_up(first_account_path(), "ada")

    assert character.memberships.get(user__username="ada").role == Role.OWNER


def test_the_first_account_link_works_once(character):
    link = first_account_path()
    sign_up(link, "ada")
    sign_up(link, "eve")

    assert [user.username for user in User.objects.all()] == ["ada"]
    assert first_account_path() is None


def test_an_invitation_gives_its_role_to_one_person(character, owner):
    owner.post("invite", role=Role.ANNOTATOR)
    link = f"/join/{character.invitations.get().token}/"

    sign_up(link, "nat")

    assert character.memberships.get(user__username="nat").role == Role.ANNOTATOR
    assert sign_up(link, "eve").status_code == 404


def test_an_old_invitation_is_dead(character):
    invitation = character.invitations.create(role=Role.OWNER, created=timezone.now() - timedelta(days=15))

    assert sign_up(f"/join/{invitation.token}/", "eve").status_code == 404


def test_the_last_owner_cannot_leave(character, owner):
    response = owner.post("change-member", character.memberships.get().pk, remove="")

    assert "needs an owner" in response.json()["message"]


def test_a_removed_owner_loses_their_tokens_and_links(character, owner, author):
    owner.post("change-member", character.memberships.get(user=author.user).pk, role=Role.OWNER)
    author.post("people", name="avatar", scope="full")
    author.post("invite", role=Role.OWNER)
    owner.post("invite", role=Role.ANNOTATOR)
    membership = character.memberships.get(user=author.user)

    warning = owner.post("change-member", membership.pk, remove="").json()["message"]
    assert ("1 API token and 1 invitation that ada made" in warning, character.api_tokens.exists()) == (True, True)
    owner.post("change-member", membership.pk, remove="", confirmed="yes")

    assert not character.api_tokens.exists()
    assert character.invitations.get().author == owner.user
    assert author.get("questions").status_code == 404


def test_guessing_one_password_does_not_lock_out_the_classroom():
    for name in ("ada", "nat"):
        User.objects.create_user(name, password=PASSWORD)
    for _ in range(10):
        sign_in("ada", "wrong")

    assert sign_in("ada", PASSWORD).status_code == 429
    assert sign_in("nat", PASSWORD).status_code == 302


def test_a_deleted_character_is_hidden_until_its_owner_restores_it(patient, owner):
    owner.post("delete-character")
    assert owner.get("questions").status_code == 404

    owner.post("restore-character")
    assert "Where does it hurt?" in owner.read("questions")


def test_an_author_cannot_delete_a_character_by_undoing_its_restoration(character, owner, author):
    owner.post("delete-character")
    owner.post("restore-character")

    assert author.undo().status_code == 403
