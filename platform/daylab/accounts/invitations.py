"""One-time links. Only a digest is stored, so a link can be shown once and never again."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.forms import BaseForm
from django.urls import reverse
from django.utils import timezone

from daylab.accounts.models import Invitation, User


def issue(invitation: Invitation) -> str:
    """Saves the invitation, and returns the path of its link."""
    token = secrets.token_urlsafe(24)
    invitation.digest = _digest(token)
    invitation.save()
    return reverse("join", args=[token])


def invite_first_administrator() -> str | None:
    """A new link in place of any earlier one, or None once the site has an administrator."""
    Invitation.objects.filter(makes_administrator=True, used_at=None).delete()
    if has_administrator():
        return None
    return issue(Invitation(makes_administrator=True, note="The first administrator"))


def administrators() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True)


def has_administrator() -> bool:
    return administrators().exists()


def find(token: str) -> Invitation | None:
    invitation = _open().filter(digest=_digest(token)).select_related("user").first()
    is_overtaken = invitation and invitation.makes_administrator and has_administrator()
    return None if is_overtaken else invitation


@transaction.atomic
def accept(invitation: Invitation, form: BaseForm) -> User | None:
    """Saves the valid form's user, unless the link was used meanwhile."""
    if not _open().filter(pk=invitation.pk).update(used_at=timezone.now()):
        return None
    user: User = form.save(commit=False)  # type: ignore[attr-defined]
    if invitation.makes_administrator:
        user.is_superuser = user.is_staff = user.can_create_courses = True
    user.save()
    Invitation.objects.filter(pk=invitation.pk).update(user=user)
    _open().filter(user=user).delete()  # An older link must not undo the password that was just set.
    return user


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
