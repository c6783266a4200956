import pytest
from hypothesis import settings

from daylab import locations
from graders.grader import Grader
from graders.notebooks import read_notebook
from tests.samples import BASICS, ipynb

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.register_profile("fuzz", deadline=None, max_examples=20_000, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--landlock-abi", type=int, help="Use no more of Landlock than this ABI has.")


@pytest.fixture(scope="session")
def grader(pytestconfig):
    with Grader(locations.protected_paths(), max_landlock_abi=pytestconfig.getoption("landlock_abi")) as grader:
        yield grader


@pytest.fixture
def grade(grader):
    """Grades code cells in the real sandbox."""

    def grade(*cells, lab=BASICS, **options):
        return grader.grade(lab, read_notebook(ipynb(*cells)), **options)

    return grade
