from django.core.exceptions import PermissionDenied
from django.db import transaction

from daylab.accounts.models import User
from daylab.courses.models import Course, Membership, Role


def may_create_courses(user: User) -> bool:
    return user.can_create_courses or user.is_superuser


@transaction.atomic
def create_course(*, instructor: User, course: Course) -> None:
    if not may_create_courses(instructor):
        raise PermissionDenied
    course.save()
    Membership.objects.create(course=course, user=instructor, role=Role.INSTRUCTOR)
