"""API tokens. Knox stores only their digests."""

from typing import Any

from django.utils import timezone
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from knox import auth
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed

from daylab.accounts.models import User

MAX_TOKENS = 50


class TooManyTokens(Exception):
    pass


def create_token(user: User) -> str:
    if AuthToken.objects.filter(user=user).count() >= MAX_TOKENS:
        raise TooManyTokens(f"An account can have {MAX_TOKENS} tokens. Revoke one first.")
    token: str = AuthToken.objects.create(user)[1]
    return token


class TokenAuthentication(auth.TokenAuthentication):  # type: ignore[misc]
    def authenticate_credentials(self, token: bytes) -> Any:
        if not token.isalnum():  # Knox would crash on bytes that are not text.
            raise AuthenticationFailed("Invalid token.")
        return super().authenticate_credentials(token)

    def _cleanup_token(self, auth_token: AuthToken) -> bool:
        """Whether it has expired. Knox's own also reads all of the user's other tokens, on every request."""
        return auth_token.expiry is not None and auth_token.expiry < timezone.now()


class TokenScheme(KnoxTokenScheme):  # type: ignore[no-untyped-call]
    target_class = f"{__name__}.TokenAuthentication"
