from typing import Self

from django.db import models

from daylab.accounts.models import User


class Role(models.TextChoices):
    INSTRUCTOR = "instructor"
    ASSISTANT = "assistant"
    LEARNER = "learner"


class CourseQuerySet(models.QuerySet["Course"]):
    def visible_to(self, user: User) -> Self:
        return self if user.is_superuser else self.filter(memberships__user=user)

    def taught_by(self, user: User) -> Self:
        staff = [Role.INSTRUCTOR, Role.ASSISTANT]
        return self if user.is_superuser else self.filter(memberships__user=user, memberships__role__in=staff)


class Course(models.Model):
    title = models.CharField(max_length=200)
    slug = models.SlugField(unique=True)

    objects = CourseQuerySet.as_manager()

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title


class Membership(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.LEARNER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_role_per_course")]

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"
