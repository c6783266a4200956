from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from knox.models import AuthToken

from daylab.accounts import invitations
from daylab.accounts.models import Invitation, User
from daylab.addresses import absolute

# Their own pages would only confuse: a token belongs on its user's page, and Daylab sends no email.
admin.site.unregister([AuthToken, EmailAddress])


class TokenInline(admin.TabularInline[AuthToken, User]):
    model = AuthToken
    verbose_name = "API token"
    fields = readonly_fields = ("token_key", "created", "expiry")
    max_num = 0


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    list_display = ["username", "first_name", "last_name", "can_create_courses", "is_superuser", "last_login"]
    list_filter = ["can_create_courses", "is_superuser", "is_active"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("Rights", {"fields": ["is_active", "is_staff", "can_create_courses", "is_superuser", "groups"]}),
        ("Dates", {"fields": ["last_login", "date_joined"]}),
    ]
    readonly_fields = ["last_login", "date_joined"]

    def get_inlines(self, request: HttpRequest, obj: User | None) -> list[Any]:
        return [TokenInline] if obj else []


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    list_display = ["__str__", "user", "expires_at", "used_at"]
    list_select_related = ["user"]
    autocomplete_fields = ["user"]
    search_fields = ["note", "user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        """A link into an account is as good as its password."""
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        path = invitations.issue(obj)
        vars(obj)["link"] = absolute(request, path)

    def response_add(self, request: HttpRequest, obj: Invitation, post_url_continue: str | None = None) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"title": "Send this link", "invitation": obj}
        return TemplateResponse(request, "admin/invitation_link.html", context)
