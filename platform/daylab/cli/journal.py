"""`daylab journal`: a log's folder or checkout, in and out."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO
from urllib.parse import quote

import click

from daylab.cli.client import Client, site_options
from daylab.journal_folder import FolderConflict, files_in, unpack_export
from graders.notebooks import MAX_FILE_BYTES
from graders.results import showable


@click.group()
def journal() -> None:
    """Import and export your journal."""


@journal.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@click.option("--log", help="Which file in the folder is the log.")
@click.option("--date-order", type=click.Choice(["day_first", "month_first"]), help="How to read 5/6/18.")
@click.option("--year", type=int, help="The year of the first date that has none.")
@click.option("--start-date", metavar="YYYY-MM-DD", help="Date undated entries, one a day from this one.")
@click.option("--repeats", type=click.Choice(["keep", "merge"]), help="For two entries with one number.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@site_options
def import_log(path: Path, as_json: bool, url: str, token: str | None, **answers: Any) -> None:
    """Import a log: a Markdown or text file, a folder, or a zip."""
    from rich.console import Console
    from rich.progress import wrap_file

    client = Client(url, token)
    with _packed(path) as stream:
        if not (size := stream.seek(0, 2)):
            raise click.ClickException(f"{path} is empty.")
        stream.seek(0)
        console = Console(stderr=True)
        progress = wrap_file(stream, size, description="Sending", console=console, disable=not console.is_terminal)
        headers = {
            "Content-Type": "application/octet-stream",
            "Content-Disposition": f"attachment; filename*=utf-8''{quote(path.resolve().name, errors='replace')}",
        }
        with progress as watched:
            body = _Sized(watched, size)
            report = client.request("POST", "journal/import/", headers, params=answers, data=body).json()
    click.echo(json.dumps(report) if as_json else showable(_describe(report, answers["dry_run"]), None))


class _Sized:
    """With a length, requests streams a body as it is. Django reads no chunked one."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self.read, self.len = stream.read, size


@contextmanager
def _packed(path: Path) -> Iterator[BinaryIO]:
    """The file itself, or a zip of the folder."""
    if not path.is_dir():
        with path.open("rb") as stream:
            yield stream
        return
    with tempfile.TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", strict_timestamps=False) as zipped:
            for file in files_in(path):
                if file.stat().st_size > MAX_FILE_BYTES:
                    click.echo(f"Warning: {file} is over 25 MB, so it is left out.", err=True)
                else:
                    zipped.write(file, Path("log") / file.relative_to(path))
        yield packed


def _describe(report: dict[str, Any], dry_run: bool) -> str:
    counts = "{new} new, {updated} updated, {unchanged} unchanged, {kept} kept as you edited them".format(
        **report["counts"]
    )
    lines = [
        f"{'Would import' if dry_run else 'Imported'} {report['log']}: "
        f"{len(report['entries'])} entries and {len(report['posts'])} posts.",
        f"{counts}. New projects: {report['projects']}, resources: {report['resources']}, files: {report['files']}.",
        *(f"Check: {doubt}" for doubt in report["doubts"]),
        *(f"Warning: {warning}" for warning in report["warnings"]),
        *(f"{other} has entries too. Import it with --log." for other in report["other_logs"]),
        *(f"Question: {text} Answer with --{name.replace('_', '-')}." for name, text in report["questions"].items()),
    ]
    return "\n".join(lines)


@journal.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--public-only", is_flag=True, help="Leave out whatever is not public.")
@click.option("--force", is_flag=True, help="Replace files even if they hold changes that are saved nowhere else.")
@site_options
def export(folder: Path, public_only: bool, force: bool, url: str, token: str | None) -> None:
    """Write the journal into a folder, such as a git checkout.

    Other files there are left alone, and nothing is committed or pushed.
    """
    response = Client(url, token).request("GET", "journal/export/", params={"public_only": public_only}, stream=True)
    try:
        with tempfile.TemporaryFile() as stream:
            stream.writelines(response.iter_content(2**20))
            written = unpack_export(stream, folder, force=force)
    except (FolderConflict, OSError, ValueError, zipfile.BadZipFile) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Wrote {written.changed} files into {folder}.")
    for name in written.removed:
        click.echo(f"Removed {showable(name)}, which an earlier export wrote.")
    if written.unshared:
        click.echo(f"It holds {written.unshared} entries or posts that are not public. --public-only leaves them out.")
