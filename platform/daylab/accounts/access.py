from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from daylab.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """The request's user. Every view requires one unless it is marked `login_not_required`."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user
