from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from daylab import locations
from daylab.catalog.lesson import render_lesson
from graders.labs import proof
from tests.samples import bundled

every_lab = pytest.mark.parametrize("slug", [folder.name for folder in locations.bundled_lab_folders()])


@every_lab
def test_it_is_proved_on_one_seed(grader, slug):
    with ThreadPoolExecutor(2) as slots:
        found = slots.map(partial(proof.disproofs, grader, bundled(slug)), proof.claims(bundled(slug), seeds=1))
    assert [problem for problems in found for problem in problems] == []


@every_lab
def test_it_is_complete(slug):
    lab = bundled(slug)
    assert 3 <= len(lab.names) <= 7
    assert all(sum(mistake.exercise == name for mistake in lab.mistakes) >= 2 for name in lab.names)
    assert len(lab.settings.questions) >= 3
    assert all((lab.figures, lab.text("figures.py"), lab.text("alternative.py"), lab.settings.summary))
    assert "bad-maths" not in repr(render_lesson(lab))
