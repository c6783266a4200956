from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from daylab.accounts.access import signed_in
from daylab.courses.creation import create_course, may_create_courses
from daylab.courses.models import Course, Membership


class MembershipInline(admin.TabularInline[Membership, Course]):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Course)
class CourseAdmin(admin.ModelAdmin[Course]):
    list_display = search_fields = ("title", "slug")
    prepopulated_fields = {"slug": ["title"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        return Course.objects.taught_by(signed_in(request))

    def get_inlines(self, request: HttpRequest, obj: Course | None) -> list[Any]:
        return [MembershipInline] if obj else []

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Course | None = None) -> bool:
        return self.has_add_permission(request) or super().has_view_permission(request, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may_create_courses(signed_in(request))

    def save_model(self, request: HttpRequest, obj: Course, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            create_course(instructor=signed_in(request), course=obj)
