"""API tokens. Knox stores only their digests."""

from typing import Any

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


class TokenScheme(KnoxTokenScheme):  # type: ignore[no-untyped-call]
    target_class = f"{__name__}.TokenAuthentication"
