"""The `daylab` command. A subcommand's module is imported only when it is used."""

from importlib import import_module

import click

COMMANDS = ("doctor", "grade", "journal", "lab", "serve", "user", "worker")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=LazyGroup)
@click.version_option(package_name="daylab")
def main() -> None:
    """Learn machine learning day by day."""
