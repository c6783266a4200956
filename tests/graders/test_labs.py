import nbformat
import pytest

from graders.errors import InvalidLab
from graders.labs import proof
from graders.labs.lab import Lab
from tests.samples import BASICS, changed

TOML, NOTEBOOK = BASICS.text("lab.toml"), BASICS.text("notebook.py")


def problems(grader, lab):
    return "\n".join(problem for claim in proof.claims(lab, 1) for problem in proof.disproofs(grader, lab, claim))


def test_the_starter_is_a_valid_notebook_without_the_solutions():
    starter, solution = BASICS.starter_ipynb().decode(), BASICS.solution_ipynb().decode()
    nbformat.validate(nbformat.reads(starter, 4))
    assert ("np.mean" in starter, "np.mean" in solution) == (False, True)
    assert "weights = ..." in starter
    assert "data:image/png" in starter
    assert "SOLUTION" not in starter + solution


def test_the_digest_follows_the_content_and_survives_the_archive():
    assert Lab.from_archive("basics", BASICS.archive()).digest == BASICS.digest
    assert changed(BASICS, checks_py="").digest != BASICS.digest


def test_a_lab_saved_on_windows_reads_the_same():
    files = {name: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for name, data in BASICS.files.items()}
    lab = Lab("basics", files)
    assert (lab.settings, lab.starter, lab.mistakes) == (BASICS.settings, BASICS.starter, BASICS.mistakes)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"lab_toml": "title = "}, "line 1|end of document"),
        ({"lab_toml": TOML.replace("format = 1", "format = 2")}, "format = 1"),
        ({"lab_toml": TOML.replace("points", "ponts")}, "unknown key `ponts`"),
        ({"lab_toml": TOML.replace("points = 2", 'points = "2"')}, "`points` must be a number"),
        ({"lab_toml": TOML.replace('title = "Basics"', "")}, "lacks `title`"),
        ({"lab_toml": TOML.replace('"outer"', '"spread"')}, "each exercise once"),
        ({"lab_toml": TOML.replace("answer = 1", "answer = 4")}, "no such answer"),
        ({"lab_toml": 'runtime = "cobol"\n' + TOML}, "`runtime` must be one of"),
        ({"notebook_py": NOTEBOOK.replace("# END SOLUTION", "", 1)}, "in cell 3"),
        ({"notebook_py": NOTEBOOK.replace(" SOLUTION", " Solution")}, "in capitals"),
        ({"notebook_py": NOTEBOOK.replace("spread.png", "gone.png")}, "figures/gone.png"),
        ({"mistakes_py": "# %% spread: a\ndef spread(): ..."}, "with its hint"),
        ({"mistakes_py": "# %% sprd: a\n# Hint\nx = 1"}, "no exercise"),
    ],
)
def test_a_faulty_lab_is_refused_with_the_cause(files, cause):
    with pytest.raises(InvalidLab, match=cause):
        changed(BASICS, **files)


def test_a_sound_lab_is_proved(grader):
    assert problems(grader, BASICS) == ""


@pytest.mark.parametrize(
    ("files", "claim"),
    [
        ({"notebook_py": NOTEBOOK.replace("a[:, None] * b", "a * b")}, "the reference passes"),
        ({"alternative_py": "weights = 1"}, "alternative.py passes"),
        ({"notebook_py": NOTEBOOK + "\nweights = [0.125, 0.375, 0.5]"}, "the starter scores nothing"),
        ({"checks_py": BASICS.text("checks.py").replace("size in (3, 40)", "size in [1]")}, "returning a constant"),
        ({"mistakes_py": "# %% spread: fine\n# Hint\nspread = np.var"}, "the mistake fine gets its hint"),
    ],
)
def test_an_unsound_lab_is_disproved(grader, files, claim):
    assert f"Expected that {claim}" in problems(grader, changed(BASICS, **files))
