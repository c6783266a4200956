"""`daylab worker`: grades, and serves no pages."""

import signal
import warnings

import click

from daylab.cli import engine, site
from graders.errors import CannotConfine

CANNOT_GRADE = 78  # The exit code for a machine on which starting again would not help.


@click.command()
@click.option("--slots", type=click.IntRange(1), help="How many jobs to grade at once.  [default: one per core]")
def worker(slots: int | None) -> None:
    """Run a worker alone.

    It needs only the site's database and broker.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Until Celery takes over, so that it tidies up.
    # Celery would advise --uid, which this command lacks. Graded code is confined under root as well.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    with engine.local_grader() as grader, site.opened_site():
        from daylab.submissions.worker import Worker

        try:
            Worker(grader, slots or engine.core_count()).run()
        except CannotConfine as error:
            click.echo(f"This worker refuses to grade. {error}", err=True)
            raise SystemExit(CANNOT_GRADE) from None
        except KeyboardInterrupt:
            pass
