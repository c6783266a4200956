from datetime import datetime, timedelta

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

INVITATION_DAYS = 7


class User(AbstractUser):
    can_create_courses = models.BooleanField(
        default=False, help_text="They become the instructor of each course that they create in the admin."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_user_per_name", violation_error_message="That username is taken."
            )
        ]


def _expiry() -> datetime:
    return timezone.now() + timedelta(days=INVITATION_DAYS)


class Invitation(models.Model):
    """A link that works once. It creates an account or, if it names a user, sets their password."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(max_length=200, blank=True, help_text="Who it is for. Only administrators see this.")
    user = models.ForeignKey(
        User,
        models.CASCADE,
        null=True,
        blank=True,
        help_text="Leave empty to invite someone new. Choose a user to let them set a new password.",
    )
    makes_administrator = models.BooleanField(default=False, editable=False)
    expires_at = models.DateTimeField(default=_expiry, editable=False)
    used_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.note or f"Invitation {self.pk}"
