from allauth.account import views as allauth
from django.urls import path, reverse_lazy

from daylab.accounts import views

change_password = allauth.PasswordChangeView.as_view(success_url=reverse_lazy("account"))

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/login/", views.LoginView.as_view(), name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", change_password, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path("accounts/tokens/<slug:key>/revoke/", views.revoke_token, name="revoke-token"),
    path("join/<slug:token>/", views.join, name="join"),
]
