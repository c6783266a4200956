import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from knox.models import AuthToken

from daylab.accounts import invitations
from daylab.accounts.models import Invitation, User

pytestmark = pytest.mark.django_db
NEWCOMER = {"username": "newcomer", "password1": "a long phrase", "password2": "a long phrase"}


def test_the_first_link_makes_one_administrator(client):
    link = invitations.invite_first_administrator()
    assert client.post(link, NEWCOMER).url == "/"
    assert User.objects.get().is_superuser
    assert Client().post(link, NEWCOMER | {"username": "other"}).status_code == 404
    assert invitations.invite_first_administrator() is None


def test_a_first_link_dies_when_a_newer_one_or_an_administrator_exists(client):
    old, new = invitations.invite_first_administrator(), invitations.invite_first_administrator()
    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)
    User.objects.create_superuser("admin")
    assert client.get(new).status_code == 404


def test_an_invitation_makes_an_ordinary_user_and_survives_a_bad_form(client, learner):
    link = invitations.issue(Invitation())
    assert link.split("/")[2] not in str(Invitation.objects.values().get())
    assert "too common" in client.post(link, NEWCOMER | {"password1": "password", "password2": "password"}).text
    assert client.post(link, NEWCOMER | {"username": "LEARNER"}).status_code == 200
    assert client.post(link, NEWCOMER | {"is_staff": "on"}).status_code == 302
    assert not User.objects.get(username="newcomer").is_staff


def test_an_invitation_expires(client):
    assert client.get(invitations.issue(Invitation(expires_at=timezone.now() - timedelta(1)))).status_code == 404


def test_a_link_for_a_user_sets_their_password_and_ends_their_other_links(client, learner):
    older, link = (invitations.issue(Invitation(user=learner)) for _ in range(2))
    client.post(link, {"new_password1": "another phrase", "new_password2": "another phrase"})
    assert User.objects.get().check_password("another phrase")
    assert client.get(older).status_code == 404


def test_sign_up_is_closed_until_it_is_opened(client, settings):
    assert "by invitation" in client.post("/accounts/signup/", NEWCOMER).text
    assert not User.objects.exists()
    settings.OPEN_SIGNUP = True
    assert client.post("/accounts/signup/", NEWCOMER).status_code == 302
    assert User.objects.exists()


@pytest.mark.parametrize(("failures", "gets_in"), [(4, True), (5, False)])
def test_signing_in_is_throttled(client, learner, failures, gets_in):
    for _ in range(failures):
        client.post("/accounts/login/", {"login": "learner", "password": "wrong"})
    client.post("/accounts/login/", {"login": "Learner", "password": "a long phrase"})
    assert (client.get("/").status_code == 200) == gets_in


def test_the_admin_has_no_sign_in_of_its_own(client, admin_user):
    assert client.post("/admin/login/", {"username": "admin", "password": "password"}).url.startswith(
        "/accounts/login/"
    )


def test_a_password_can_be_changed(browser):
    fields = {"oldpassword": "a long phrase", "password1": "another phrase", "password2": "another phrase"}
    assert browser.get("/accounts/password/").status_code == 200
    assert browser.post("/accounts/password/", fields).url == "/accounts/"
    assert User.objects.get().check_password("another phrase")


def test_a_token_is_shown_once_stored_hashed_and_revocable_by_its_owner_alone(browser, stranger):
    token = re.search(r'id="new-token">(\w+)', browser.post("/accounts/").text)[1]
    assert token not in str(AuthToken.objects.values().get()) + browser.get("/accounts/").text
    program, other = Client(headers={"Authorization": f"Token {token}"}), Client()
    revoke = f"/accounts/tokens/{AuthToken.objects.get().token_key}/revoke/"
    other.force_login(stranger)
    other.post(revoke)
    assert program.get("/api/v1/labs/").status_code == 200
    AuthToken.objects.update(expiry=timezone.now())
    assert program.get("/api/v1/labs/").status_code == 401
    AuthToken.objects.update(expiry=timezone.now() + timedelta(1))
    browser.post(revoke)
    assert program.get("/api/v1/labs/").status_code == 401


@pytest.mark.parametrize("header", ["", "Token", "Token abc", "Token \xff\xfe", "Bearer abc"])
def test_a_bad_token_is_refused(client, header):
    assert client.get("/api/v1/labs/", headers={"Authorization": header}).status_code == 401
