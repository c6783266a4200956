import uuid
from pathlib import PurePosixPath
from typing import Any, Self, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from daylab.accounts.models import User
from daylab.courses.models import Course, Membership

MAX_BODY_CHARACTERS = 300_000
MAX_TITLE_CHARACTERS = 300
MAX_DAY = 99_999
Viewer = User | AnonymousUser
_Shared = TypeVar("_Shared", bound="Shared")
_WEB_ADDRESS = [URLValidator(["http", "https"])]


class Visibility(models.TextChoices):
    PRIVATE = "private", "Only me"
    COURSE = "course", "People in my courses"
    PUBLIC = "public", "Anyone"


class SharedQuerySet(models.QuerySet[_Shared]):
    def of(self, owner: User, viewer: Viewer) -> Self:
        """What the viewer may read of one journal. For its owner that is all of it, which is quicker to ask."""
        return self.filter(owner=owner) if viewer.pk == owner.pk else self.visible_to(viewer).filter(owner=owner)

    def visible_to(self, viewer: Viewer) -> Self:
        """The one rule for who may read a part of a journal. It makes no exception for administrators."""
        shared = Q(visibility=Visibility.PUBLIC)
        if not isinstance(viewer, User):
            return self.filter(shared & self.model.READY)
        classmates = Membership.objects.filter(course__in=Course.objects.filter(memberships__user=viewer))
        shared |= Q(visibility=Visibility.COURSE, owner__in=classmates.values("user"))
        return self.filter(Q(owner=viewer) | shared & self.model.READY, owner__is_active=True)


class Shared(models.Model):
    READY = Q(owner__is_active=True)  # What else must hold before anyone but the owner sees it.

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    visibility = models.CharField("who can see it", max_length=10, choices=Visibility, default=Visibility.PRIVATE)

    objects = SharedQuerySet.as_manager()

    class Meta:
        abstract = True


class Journal(Shared):
    """A learner's goals and profile. Its visibility is that of the profile page."""

    name = models.CharField("your name", max_length=100, blank=True, help_text="Shown in place of your username.")
    bio = models.TextField("about you", max_length=1000, blank=True)
    challenge = models.CharField(max_length=100, default="100 days of machine learning")
    challenge_days = models.PositiveSmallIntegerField(
        "days in the challenge", default=100, validators=[MinValueValidator(1), MaxValueValidator(9999)]
    )
    weekly_posts = models.PositiveSmallIntegerField("posts a week", default=4, validators=[MaxValueValidator(21)])
    introduction = models.TextField(blank=True, help_text="Markdown that opens your exported README.")
    footer = models.TextField(blank=True, help_text="Markdown that closes it.")
    imported_logs = models.JSONField(default=list, editable=False)  # Their digests, so an export may replace them.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner"], name="one_journal_each")]

    def __str__(self) -> str:
        return self.name or self.owner.username

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.owner.username])

    @classmethod
    def of(cls, owner: User) -> "Journal":
        """Theirs or, until they change something, an unsaved one with the defaults."""
        journal = cls.objects.filter(owner=owner).first() or cls()
        journal.owner = owner
        return journal


class ClockSetting(models.Model):
    """When a learner's days turn over, from some moment on. Old ones stay, so that travel rewrites no history."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    since = models.DateTimeField(default=timezone.now)
    time_zone = models.CharField(max_length=64)
    day_starts_at = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["since", "id"]

    def __str__(self) -> str:
        return self.time_zone


class Project(Shared):
    class Status(models.TextChoices):
        PLANNED = "planned"
        ACTIVE = "active"
        PAUSED = "paused"
        DONE = "done"

    title = models.CharField(max_length=MAX_TITLE_CHARACTERS)
    description = models.TextField(max_length=5000, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    repository = models.CharField(max_length=500, blank=True, validators=_WEB_ADDRESS)
    demo = models.CharField(max_length=500, blank=True, validators=_WEB_ADDRESS)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.owner.username, self.pk])


class Resource(Shared):
    class Kind(models.TextChoices):
        COURSE = "course"
        BOOK = "book"
        VIDEO = "video"
        OTHER = "other"

    title = models.CharField(max_length=MAX_TITLE_CHARACTERS)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.COURSE)
    link = models.CharField(max_length=500, blank=True, validators=_WEB_ADDRESS)
    progress = models.PositiveSmallIntegerField("percent done", default=0, validators=[MaxValueValidator(100)])

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title


class Writing(Shared):
    """What entries and posts have in common. `writing.save` is the one way to change them."""

    uid = models.UUIDField(default=uuid.uuid4, editable=False)  # Follows it through an export and an import.
    title = models.CharField(max_length=MAX_TITLE_CHARACTERS, blank=True)
    body = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_BODY_CHARACTERS)])
    tags = models.JSONField(default=list, blank=True)
    revision = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)
    saved_from = models.CharField(max_length=32, blank=True, editable=False)  # The editor tab that last saved it.
    imported_digest = models.CharField(max_length=64, blank=True, editable=False)
    # Derived from the text whenever it is saved.
    excerpt = models.TextField(blank=True, editable=False)
    search_text = models.TextField(blank=True, editable=False)
    file_paths = models.TextField(blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def heading(self) -> str:
        return self.title


class Entry(Writing):
    round = models.PositiveSmallIntegerField(default=1, validators=[MinValueValidator(1), MaxValueValidator(999)])
    day = models.PositiveIntegerField(validators=[MaxValueValidator(MAX_DAY)])
    last_day = models.PositiveIntegerField(blank=True, validators=[MaxValueValidator(MAX_DAY)])
    date = models.DateField(null=True, blank=True)
    minutes = models.PositiveIntegerField(null=True, blank=True, validators=[MaxValueValidator(100_000)])
    project = models.ForeignKey(Project, models.SET_NULL, null=True, blank=True, related_name="entries")

    class Meta:
        ordering = ["-round", "-day", "-id"]
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["owner", "round", "day", "id", "visibility"]),
            models.Index(fields=["owner", "date", "minutes"]),
        ]

    def __str__(self) -> str:
        return day_label(self.round, self.day, self.last_day)

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.owner.username, self.pk])

    @property
    def heading(self) -> str:
        return f"{self}: {self.title}" if self.title else str(self)


def day_label(round_number: int, day: int, last_day: int) -> str:
    days = f"Days {day}–{last_day}" if last_day > day else f"Day {day}"
    return f"Round {round_number}, {days}" if round_number > 1 else days


class Post(Writing):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"

    READY = Shared.READY & Q(status="published")

    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    # The first publication fixes both, so that the address is stable and a post counts for one week only.
    slug = models.SlugField(max_length=100, allow_unicode=True, editable=False, db_index=False)
    published_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = [models.F("published_at").desc(nulls_first=True), "-id"]
        constraints = [models.UniqueConstraint(fields=["owner", "slug"], name="one_post_per_address")]

    def __str__(self) -> str:
        return f"Post {self.pk}"  # The admin lists this when a user is deleted, and a draft's title is private.

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.owner.username, self.slug])

    @property
    def is_published(self) -> bool:
        return self.status == self.Status.PUBLISHED


class Draft(models.Model):
    """What an editor held when it was last heard from."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=40)  # Such as "entry-12" or "post-new".
    tab = models.CharField(max_length=32)
    fields: "models.JSONField[Any, Any]" = models.JSONField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-updated_at"]
        constraints = [models.UniqueConstraint(fields=["owner", "subject", "tab"], name="one_draft_per_tab")]

    def __str__(self) -> str:
        return self.subject


class Attachment(models.Model):
    """A file in a learner's journal. Whoever may read a text that names its path may read it too."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    path = models.CharField(max_length=500)
    size_bytes = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)

    class Meta:
        ordering = ["path"]
        constraints = [models.UniqueConstraint(fields=["owner", "path"], name="one_file_per_path")]

    def __str__(self) -> str:
        return self.path

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.owner.username, self.path])

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def read(self) -> bytes:
        return bytes(AttachmentContent.objects.get(attachment=self).content)


class AttachmentContent(models.Model):
    """In the database, so that deleting or backing up an account needs no second store."""

    attachment = models.OneToOneField(Attachment, models.CASCADE, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.attachment.path
