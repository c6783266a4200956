"""Makes every refusal of the API a JSON object that names its cause."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from daylab.journal.writing import StaleEdit


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RecursionError):
        error = exceptions.ParseError("The JSON is nested too deeply.")
    elif isinstance(error, StaleEdit):
        return Response({"detail": "It has changed since the revision that you sent. Read it again."}, 409)
    elif isinstance(error, ValidationError):
        error = exceptions.ValidationError(as_serializer_error(error))
    return exception_handler(error, context)
