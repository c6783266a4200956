"""`daylab lab`: list, export and prove labs."""

import json
from functools import partial
from pathlib import Path

import click

from daylab import locations
from daylab.cli import engine
from graders.labs.settings import read_settings


@click.group()
def lab() -> None:
    """List, export and check labs."""


@lab.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
def list_labs(as_json: bool) -> None:
    """List the bundled labs."""
    labs = [
        (folder.name, read_settings((folder / "lab.toml").read_text("utf-8")))
        for folder in locations.bundled_lab_folders()
    ]
    rows = [
        {"slug": slug, "title": one.title, "track": one.track, "days": list(one.days), "runtime": one.runtime}
        for slug, one in sorted(labs, key=lambda pair: pair[1].days)
    ]
    if as_json:
        return click.echo(json.dumps(rows))
    for row in rows:
        click.echo("{slug:<28}{track:<14}{runtime:<12}{title}".format(**row))
    return None


@lab.command()
@click.argument("lab_name", metavar="LAB")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Overwrite files that have been changed.")
def export(lab_name: str, folder: Path, force: bool) -> None:
    """Write a lab's starter.ipynb, solution.ipynb and data files."""
    chosen = engine.read_lab(engine.find_lab_folder(lab_name))
    contents = chosen.public_files | {
        "starter.ipynb": chosen.starter_ipynb(),
        "solution.ipynb": chosen.solution_ipynb(),
    }
    files = {folder / name: content for name, content in contents.items()}
    try:
        for path, content in files.items():
            if not force and path.exists() and path.read_bytes() != content:
                raise click.ClickException(f"{path} exists and may hold your work. Pass --force to replace it.")
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            click.echo(path)
    except OSError as error:
        raise click.ClickException(str(error)) from None


@lab.command()
@click.argument("lab_names", nargs=-1, metavar="[LAB]...")
@click.option("--seeds", type=click.IntRange(1), default=20, show_default=True, help="Seeds to try each lab on.")
def check(lab_names: tuple[str, ...], seeds: int) -> None:
    """Prove that labs accept right answers and catch wrong ones.

    Without a LAB, it checks every bundled lab.
    """
    folders = [engine.find_lab_folder(name) for name in lab_names] or locations.bundled_lab_folders()
    is_sound = True
    with engine.local_grader(folders) as grader:
        from graders.labs import proof

        with engine.slots() as slots:
            for chosen in map(engine.read_lab, folders):
                found = list(slots.map(partial(proof.disproofs, grader, chosen), proof.claims(chosen, seeds)))
                problems = [problem for problems in found for problem in problems]
                click.echo(f"{chosen.slug}: {len(found)} gradings, {len(problems) or 'no'} problems")
                for problem in problems:
                    click.echo(f"  {problem}")
                is_sound &= not problems
    if not is_sound:
        raise SystemExit(1)
