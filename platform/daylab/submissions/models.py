from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.deletion import Collector
from django.urls import reverse
from django.utils import timezone

from daylab.accounts.models import User
from daylab.catalog.models import Lab, LabVersion
from daylab.courses.models import Course
from graders.notebooks import Notebook, read_notebook
from graders.results import Verdict


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    GRADED = "graded"
    FAILED = "failed"  # Through a fault of ours, never of the learner.


PENDING = (Status.QUEUED, Status.RUNNING)


class Job(models.Model):
    """A place in the queue. This row is the record; a Celery message only says to look here."""

    class Kind(models.TextChoices):
        GRADING = "grading"
        REGRADING = "regrading"

    kind = models.CharField(max_length=20, choices=Kind)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    lab_version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+")
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    expected_seconds = models.FloatField()
    due_at = models.DateTimeField(help_text="Workers take the waiting job that is due first.")
    tries = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_expires_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="For operators: why the last try failed.")
    queued_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "due_at"]), models.Index(fields=["owner", "status"])]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def visible_to(self, user: User) -> Self:
        """The one rule for who may read a submission and its results."""
        if user.is_superuser:
            return self
        # Teaching a course shows its own labs' submissions by its own members, and no others.
        courses = Course.objects.taught_by(user).filter(pk=OuterRef("lab__course"))
        return self.filter(Q(learner=user) | Exists(courses.filter(memberships__user=OuterRef("learner"))))

    def made_by(self, user: User) -> Self:
        """The part of `visible_to` that is their own, without the cost of the rest."""
        return self.filter(learner=user)

    def with_result(self) -> Self:
        return self.select_related("learner", "lab", "grading__job__lab_version").prefetch_related("grading__exercises")


class Submission(models.Model):
    learner = models.ForeignKey(User, models.CASCADE, related_name="submissions", db_index=False)
    lab = models.ForeignKey(Lab, models.PROTECT, related_name="submissions")
    filename = models.CharField(max_length=255)
    size_bytes = models.PositiveIntegerField()
    submitted_at = models.DateTimeField(default=timezone.now)
    # The one that counts. It is empty only while the submission is being stored.
    grading = models.OneToOneField("Grading", models.SET_NULL, null=True, related_name="counted_for")

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["learner", "submitted_at"])]

    def __str__(self) -> str:
        return f"Submission {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])

    @property
    def notebook(self) -> Notebook:
        return read_notebook(bytes(self.upload.content))


class Upload(models.Model):
    """The file as it came. It has a table of its own, so that no list drags it along."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.submission.filename


def cascade_to_jobs(collector: Collector, field: Any, gradings: Any, using: str) -> None:
    """A grading's job goes with it, or a worker would find nothing to grade."""
    models.CASCADE(collector, field, gradings, using)
    collector.collect(Job.objects.filter(grading__in=gradings), source=field.remote_field.model, nullable=True)


class Grading(models.Model):
    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    submission = models.ForeignKey(Submission, cascade_to_jobs, related_name="gradings")
    seed = models.CharField(max_length=32, help_text="With the lab's version, it replays the grading.")
    score = models.FloatField(null=True)
    max_score = models.FloatField()
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["-job_id"]

    def __str__(self) -> str:
        return str(self.job)

    @property
    def is_pending(self) -> bool:
        return self.job.status in PENDING


class ExerciseScore(models.Model):
    grading = models.ForeignKey(Grading, models.CASCADE, related_name="exercises", db_index=False)
    position = models.PositiveSmallIntegerField()
    name = models.TextField()
    score = models.FloatField()
    max_score = models.FloatField()
    verdict = models.CharField(max_length=20, choices=[(verdict.value, verdict.label) for verdict in Verdict])
    message = models.TextField(blank=True)
    mistake = models.TextField(blank=True)
    evidence = models.JSONField(default=dict)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["grading", "name"], name="one_score_per_exercise")]

    def __str__(self) -> str:
        return self.name
