from functools import lru_cache
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from daylab.accounts.models import User
from daylab.courses.models import Course
from graders.labs.lab import Lab as LabContent


class LabQuerySet(models.QuerySet["Lab"]):
    def visible_to(self, user: User) -> Self:
        offered = Q(course=None) | Q(course__in=Course.objects.visible_to(user))
        return self.filter(offered, is_published=True)


class Lab(models.Model):
    slug = models.SlugField(max_length=100, unique=True)
    course = models.ForeignKey(
        Course, models.PROTECT, null=True, blank=True, help_text="Offers the lab to this course only."
    )
    is_published = models.BooleanField(default=True)
    version = models.ForeignKey("LabVersion", models.PROTECT, null=True, editable=False, related_name="+")
    # Copied from the current version, so that a list of labs opens no archive.
    title = models.TextField(editable=False)
    summary = models.TextField(editable=False)
    track = models.TextField(editable=False)
    days = models.JSONField(default=list, editable=False)
    first_day = models.PositiveIntegerField(null=True, editable=False)
    minutes = models.PositiveIntegerField(default=0, editable=False)
    runtime = models.TextField(editable=False)
    exercises = models.JSONField(default=list, editable=False)

    objects = LabQuerySet.as_manager()

    class Meta:
        ordering = [models.F("first_day").asc(nulls_last=True), "slug"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("lab", args=[self.slug])

    @property
    def max_score(self) -> float:
        return round(float(sum(exercise["points"] for exercise in self.exercises)), 2)

    @property
    def day_label(self) -> str:
        """Such as "Day 37", "Days 3–8" or "Days 26, 76"."""
        days = sorted(set(self.days))
        starts = [day for day in days if day - 1 not in days]
        ends = [day for day in days if day + 1 not in days]
        runs = ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True))
        return f"Day{'s' if len(days) > 1 else ''} {runs}" if days else ""

    @property
    def content(self) -> LabContent:
        return self.current_version.content

    @property
    def current_version(self) -> "LabVersion":
        if self.version is None:
            raise LabVersion.DoesNotExist("A lab lacks a version only while it is being stored.")
        return self.version


class LabVersion(models.Model):
    """A lab's folder at one moment. It never changes, so a grading that names it can be replayed."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="versions")
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["lab", "digest"], name="one_version_per_content")]

    def __str__(self) -> str:
        return self.digest[:12]

    @property
    def content(self) -> LabContent:
        return _open_archive(self.pk, self.digest)


class LabArchive(models.Model):
    """A version's files. They have a table of their own, so that no join drags them along."""

    version = models.OneToOneField(LabVersion, models.CASCADE, primary_key=True)
    zipped = models.BinaryField()

    def __str__(self) -> str:
        return str(self.version)


@lru_cache(maxsize=128)
def _open_archive(version_id: int, digest: str) -> LabContent:
    slug, zipped = LabArchive.objects.values_list("version__lab__slug", "zipped").get(version_id=version_id)
    return LabContent.from_archive(slug, bytes(zipped))
