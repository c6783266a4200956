"""Talks to a site over REST. It imports neither Django nor the grader."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import click

from daylab.cli.site import DEFAULT_PORT

if TYPE_CHECKING:
    import requests

Command = TypeVar("Command", bound=Callable[..., Any])
_TIMEOUT_SECONDS = (10, 900)


def site_options(command: Command) -> Command:
    url = click.option(
        "--url", envvar="DAYLAB_URL", default=f"http://127.0.0.1:{DEFAULT_PORT}", show_envvar=True, show_default=True
    )
    token = click.option("--token", envvar="DAYLAB_TOKEN", show_envvar=True, help="An API token.")
    return url(token(command))


@dataclass(frozen=True)
class Client:
    url: str
    token: str | None

    def __post_init__(self) -> None:
        if not self.token or not self.token.strip().isalnum():
            raise click.ClickException("Make a token on your account page, and set DAYLAB_TOKEN to it.")

    def request(
        self, method: str, route: str, headers: dict[str, str] | None = None, **options: Any
    ) -> "requests.Response":
        import requests

        address = f"{self.url.rstrip('/')}/api/v1/{route}"
        headers = {"Authorization": f"Token {(self.token or '').strip()}", **(headers or {})}
        try:
            response = requests.request(
                method, address, headers=headers, timeout=_TIMEOUT_SECONDS, allow_redirects=False, **options
            )
        except requests.RequestException:
            raise click.ClickException(f"{self.url} does not answer. Is DAYLAB_URL right?") from None
        if response.status_code >= 300:
            raise click.ClickException(_cause(response))
        return response


def _cause(response: "requests.Response") -> str:
    try:
        body = dict(response.json())
        return str(body.get("detail") or "; ".join(f"{name}: {' '.join(errors)}" for name, errors in body.items()))
    except (ValueError, TypeError):
        return f"{response.url} answered {response.status_code}. Is DAYLAB_URL the site's own address?"
