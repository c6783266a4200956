"""`daylab user`: accounts, for whoever runs the site."""

import click

from daylab.cli import engine, site


@click.group()
def user() -> None:
    """Manage accounts."""


@user.command()
@click.argument("name")
@click.option("--instructor", is_flag=True, help="They may create courses.")
@click.option("--token", "with_token", is_flag=True, help="Also make an API token, and print it last.")
def add(name: str, instructor: bool, with_token: bool) -> None:
    """Add a user, and print a one-time link that sets their password."""
    engine.require_linux()
    with site.opened_site():
        from django.core.exceptions import ValidationError

        from daylab.accounts.models import User
        from daylab.accounts.tokens import create_token

        site.migrate()
        account = User(username=name, is_staff=instructor, can_create_courses=instructor)
        account.set_unusable_password()
        try:
            account.full_clean()
        except ValidationError as error:
            raise click.ClickException(error.messages[0]) from None
        account.save()
        _print_link(account.username)
        if with_token:
            click.echo(f"Their API token:\n{create_token(account)}")


@user.command()
@click.argument("name")
def reset(name: str) -> None:
    """Print a one-time link that sets a user's password."""
    engine.require_linux()
    with site.opened_site():
        site.migrate()
        _print_link(name)


def _print_link(name: str) -> None:
    from django.conf import settings

    from daylab.accounts import invitations
    from daylab.accounts.models import INVITATION_DAYS, Invitation, User

    if not (account := User.objects.filter(username__iexact=name).first()):
        raise click.ClickException(f"There is no user named {name}.")
    address = settings.SITE_URL or f"http://127.0.0.1:{site.DEFAULT_PORT}"
    path = invitations.issue(Invitation(user=account))
    click.echo(f"{account} can set a password here, once, within {INVITATION_DAYS} days:\n{address}{path}")
