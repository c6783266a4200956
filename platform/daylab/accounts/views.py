from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from daylab.accounts import invitations
from daylab.accounts.access import signed_in
from daylab.accounts.forms import JoinForm
from daylab.accounts.tokens import TooManyTokens, create_token


class LoginView(allauth.LoginView):  # type: ignore[misc]
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        return context | {"is_open": settings.OPEN_SIGNUP, "is_set_up": invitations.has_administrator()}


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, token: str) -> HttpResponse:
    if invitation := invitations.find(token):
        data = request.POST if request.method == "POST" else None
        form = SetPasswordForm(invitation.user, data) if invitation.user else JoinForm(data)
        if not form.is_valid():
            return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
        if user := invitations.accept(invitation, form):
            login(request, user)
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/link_expired.html", status=404)


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, new_token = signed_in(request), None
    if request.method == "POST":
        try:
            new_token = create_token(user)
        except TooManyTokens as error:
            messages.error(request, str(error))
    tokens = AuthToken.objects.filter(user=user).order_by("-created")
    return render(request, "accounts/account.html", {"tokens": tokens, "new_token": new_token})


@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    if AuthToken.objects.filter(user=signed_in(request), token_key=key).delete()[0]:
        messages.success(request, "The token no longer works.")
    return redirect("account")
