"""For moderation. Administrators see what has been shared with them, as any reader does, and edit nothing."""

from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest

from daylab.journal.models import Entry, Journal, Post, Project, Resource, Visibility, Writing


class SharedAdmin(admin.ModelAdmin[Any]):
    list_select_related = ["owner"]
    list_filter = ["visibility"]
    list_per_page = 25
    show_full_result_count = False
    search_fields = ["owner__username", "title"]
    actions = ["make_private"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.visible_to(request.user)
        return rows

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.action(description="Make selected private", permissions=["delete"])
    def make_private(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        revised = {"revision": F("revision") + 1} if issubclass(self.model, Writing) else {}
        self.message_user(request, f"{queryset.update(visibility=Visibility.PRIVATE, **revised)} made private.")


@admin.register(Entry)
class EntryAdmin(SharedAdmin):
    list_display = ["__str__", "title", "owner", "date", "visibility"]
    fields = ["owner", "round", "day", "last_day", "date", "title", "body", "tags", "minutes", "visibility"]
    search_fields = ["owner__username", "search_text"]
    ordering = ["-id"]


@admin.register(Post)
class PostAdmin(SharedAdmin):
    list_display = ["title", "owner", "status", "published_at", "visibility"]
    fields = ["owner", "title", "body", "tags", "status", "visibility"]
    search_fields = ["owner__username", "search_text"]


@admin.register(Project)
class ProjectAdmin(SharedAdmin):
    list_display = ["title", "owner", "status", "visibility"]


@admin.register(Resource)
class ResourceAdmin(SharedAdmin):
    list_display = ["title", "owner", "kind", "progress", "visibility"]


@admin.register(Journal)
class JournalAdmin(SharedAdmin):
    list_display = ["owner", "name", "challenge", "visibility"]
    fields = ["owner", "name", "bio", "challenge", "visibility"]
    search_fields = ["owner__username", "name"]
