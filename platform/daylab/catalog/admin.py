from django.contrib import admin
from django.http import HttpRequest

from daylab.catalog.models import Lab, LabVersion


class VersionInline(admin.TabularInline[LabVersion, Lab]):
    model = LabVersion
    fields = readonly_fields = ("digest", "created_at")
    max_num = 0
    can_delete = False


@admin.register(Lab)
class LabAdmin(admin.ModelAdmin[Lab]):
    list_display = ["title", "track", "day_label", "runtime", "course", "is_published", "version"]
    list_filter = ["is_published", "track", "runtime", "course"]
    list_select_related = ["course", "version"]
    search_fields = ["slug", "title", "summary"]
    readonly_fields = ["title", "slug", "summary", "track", "day_label", "runtime", "version"]
    fields = [*readonly_fields, "course", "is_published"]
    inlines = [VersionInline]

    @admin.display(description="Days", ordering="first_day")
    def day_label(self, lab: Lab) -> str:
        return lab.day_label

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Lab | None = None) -> bool:
        """Scores rest on its versions. Unpublish it instead."""
        return False
