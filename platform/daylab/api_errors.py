"""Makes every refusal of the API a JSON object that names its cause."""

from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RecursionError):
        error = ParseError("The JSON is nested too deeply.")
    return exception_handler(error, context)
