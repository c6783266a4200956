"""Deleting one's own account, with everything in it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from daylab.accounts.access import signed_in
from daylab.accounts.invitations import administrators
from daylab.accounts.models import User
from daylab.journal.views.transfer import waiting_upload


class LeavingForm(forms.Form):
    password = forms.CharField(widget=forms.PasswordInput({"autocomplete": "current-password"}), strip=False)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
        others = administrators().exclude(pk=self.user.pk)
        if self.user.is_superuser and not others.exists() and User.objects.count() > 1:
            raise forms.ValidationError("You are the only administrator. Make someone else one first.")


@sensitive_post_parameters()
def delete_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = LeavingForm(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "dashboard/delete_account.html", {"form": form})
    logout(request)
    waiting_upload(user).unlink(missing_ok=True)
    user.delete()
    messages.success(request, "Your account and everything in it has been deleted.")
    return redirect("account_login")
