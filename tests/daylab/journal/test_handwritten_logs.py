import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daylab.journal.logs.handwritten import read_log
from daylab.journal.logs.records import Choices


def read(text, **choices):
    return read_log(text, Choices(**choices))


def days(text):
    return [entry.day for entry in read(text).entries]


def dates(*written, **choices):
    log = read("".join(f"## Day {day}: {text}\nWork.\n" for day, text in enumerate(written, 1)), **choices)
    return [entry.date and entry.date.isoformat() for entry in log.entries], log


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("# Day 01: Vectors", (1, 1, 1, "Vectors")),
        ("Day10: Scaling", (1, 10, 10, "Scaling")),
        ("Day 87 - Activations - again", (1, 87, 87, "Activations - again")),
        ("###Day 7", (1, 7, 7, "")),
        ("## Decision trees | Day 5", (1, 5, 5, "Decision trees")),
        ("## Decision trees (Day 5)", (1, 5, 5, "Decision trees")),
        ("**Day1 of 300**", (1, 1, 1, "")),
        ("**Day 4 of 300DaysOfData!**", (1, 4, 4, "!")),
        ("## 🚀 Day 3 – Lift-off", (1, 3, 3, "Lift-off")),
        ("✅ **Day 3:** Done", (1, 3, 3, "Done")),
        ("`DAY-0` Set up my laptop.", (1, 0, 0, "")),
        ("## 1. Day 1", (1, 1, 1, "")),
        ("## Day [2]", (1, 2, 2, "")),
        ("## [Day 2](a.md)", (1, 2, 2, "")),
        ("## Day 16 of #100DaysOfCode", (1, 16, 16, "")),
        ("## Day 6️⃣", (1, 6, 6, "")),
        ("## Day 4 (R2): Again", (2, 4, 4, "Again")),
        ("## Day 1: 10/10/80 split", (1, 1, 1, "10/10/80 split")),
        ("## Day 2: The crash of October 19, 1987", (1, 2, 2, "The crash of October 19, 1987")),
        ("### R2D14", (2, 14, 14, "")),
        ("## Day 000", (1, 0, 0, "")),
        ('<h2 align="center">Day 9: Tags</h2>', (1, 9, 9, "Tags")),
        ("## [Day 6: Linked](day6/a.py)", (1, 6, 6, "Linked")),
        ("## Day 70-71: Losses", (1, 70, 71, "Losses")),
        ("## Day 25 to 30", (1, 25, 30, "")),
        ("## Day 2 and 3 Regression", (1, 2, 3, "Regression")),
        ("## Day 79&80", (1, 79, 80, "")),
        ("## Days 79, 80, 81", (1, 79, 81, "")),
        ("## Day 4 - Day 6: Trip", (1, 4, 6, "Trip")),
        ("## R1D58-60", (1, 58, 60, "")),
        ("## R2D37 -> 48", (2, 37, 48, "")),
        ("## R2D1 - 2020/05/08", (2, 1, 1, "")),
        ("## Day 1 - 5 May 2020", (1, 1, 1, "")),
        ("## Day 8 - 10 ways to overfit", (1, 8, 8, "10 ways to overfit")),
        ("## Day 2 - 3D plots", (1, 2, 2, "3D plots")),
        ("## Day 3: Python 3.10.12 and C#", (1, 3, 3, "Python 3.10.12 and C#")),
    ],
)
def test_a_day_marker_is_read(line, expected):
    (entry,) = read(f"{line}\n\nWork.").entries
    assert (entry.round, entry.day, entry.last_day, entry.title) == expected
    assert entry.body.endswith("Work.")


def test_a_body_may_start_on_the_markers_line():
    assert [entry.body for entry in read("`DAY-0` Set *up*.\n\n`DAY-1` - Read.").entries] == ["Set *up*.", "Read."]


def test_what_only_mentions_a_day_is_no_entry():
    text = """# 100 Days of ML
- [Day 1](#day-1)
- [Day 2](#day-2)
[Day 3](#day-3)

| Day 1 | Vectors |
Day 1: Vectors
Day 2: Matrices

# Day 1
Day 3 will be harder.
Day 3: a plan
https://example.org/Day 4
```
## Day 5
```
### Day 1 notes
### Day 2
~~~python
# Day 6
~~~
"""
    log = read(text)
    assert [entry.day for entry in log.entries] == [1, 2]
    assert "### Day 1 notes" in log.entries[0].body


def test_plain_text_needs_no_headings_or_rules():
    assert days("Day 1: A\ntext\nDay 1 was hard.\n---\nDay 2: B\nDay 90 seems far.\nDay 3 more of B\nDay 4\n") == [
        1,
        2,
        3,
        4,
    ]


def test_a_style_may_change_within_a_file():
    assert days("# Day 1\n### Day 2\n**Day 3**\n**Day 1** again\n## Day 4") == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Day 1\n=====\na\n\nDay 2\n-----\nb\n\nDay 3\n-----\nc", [1, 2, 3]),
        ("## Day 1\n<!--\n## Day 2\n-->\n## Day 3", [1, 3]),
        ("- [x] Day 1: numpy\n- [x] Day 2: pandas", [1, 2]),
        ("## Day 1\n\n## Day 2\n\n" + "".join(f"Day {day}: a\n\n" for day in range(3, 9)), list(range(1, 9))),
    ],
)
def test_other_shapes_of_log(text, expected):
    assert days(text) == expected


def test_a_section_that_every_entry_has_is_no_footer():
    assert [entry.body for entry in read("# Day 1\n# Resources\n# Day 2\n# Resources").entries] == ["# Resources"] * 2


def test_days_in_a_form_that_is_not_read_are_flagged():
    assert "“## Day One” was not read" in read("## Day One\nWork.").doubts[0]


def test_an_unclosed_fence_hides_no_day():
    assert days("## Day 1\n```\ncode\n## Day 2\n## Day 3") == [1, 2, 3]


def test_order_gaps_and_repeats_are_kept_and_flagged():
    text = "## Day 6\nf\n## Day 2\nc\n## Day 2\nb\n## Day 0\na"
    log = read(text)
    assert [(entry.day, entry.body) for entry in log.entries] == [(0, "a"), (2, "b"), (2, "c"), (6, "f")]
    assert log.doubts == ["There is no entry for day 1.", "There is no entry for days 3 to 5."]
    assert "Day 2 has more than one" in log.questions["repeats"]
    assert [entry.body for entry in read(text, repeats="merge").entries] == ["a", "b\n\n### Day 2\n\nc", "f"]


def test_a_round_heading_starts_the_count_again():
    log = read("## Day 1\n## Day 2\n# Round 2\n## Day 1")
    assert ([(entry.round, entry.day) for entry in log.entries], log.doubts) == ([(1, 1), (1, 2), (2, 1)], [])


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2018-07-09",
            "2018/07/09",
            "2018‑07‑09",
            "July 9, 2018",
            "Jul. 9th, 2018",
            "9th July 2018",
        ),
        *(
            "Monday, 9 July 2018",
            "9 of July, 2018",
            "09-Jul-2018",
            "Jul 9 '18",
            "2018-07-09 18:30",
            "July 9, 2018, Monday",
            "July 9-10, 2018",
        ),
    ],
)
def test_a_date_is_read_and_leaves_the_title(written):
    for line in (f"{written} - Topic", f"Topic ({written})"):
        found, log = dates(line)
        assert (found, log.entries[0].title) == (["2018-07-09"], "Topic")
    entry = read(f"## Day 1\n\n**Date:** {written}\n\nWork.").entries[0]
    assert (entry.date, written in entry.body) == (date(2018, 7, 9), True)


def test_a_date_inside_a_sentence_is_not_the_entrys():
    assert read("## Day 1: The crash of May 6 2010 explained\nMay 5 was a Friday.").entries[0].date is None


def test_two_days_may_share_a_date():
    assert dates("2020-01-01", "2020-01-01")[0] == ["2020-01-01"] * 2


def test_an_impossible_date_is_flagged_and_kept_as_text():
    found, log = dates("February 28, 2019", "30 February 2019")
    assert (found, log.entries[1].title) == (["2019-02-28", None], "30 February 2019")
    assert "no such date as 30 February 2019" in log.doubts[0]


def test_a_missing_year_is_asked_for_or_openly_taken_from_a_neighbour():
    found, log = dates("Dec 31", "Jan 1")
    assert (found, "year" in log.questions) == ([None, None], True)
    assert dates("Dec 31", "Jan 1", year=2019)[0] == ["2019-12-31", "2020-01-01"]
    found, log = dates("Dec 31", "Jan 1, 2020", "Jan 2")
    assert (found, "took it from their neighbours" in log.doubts[0]) == (
        ["2019-12-31", "2020-01-01", "2020-01-02"],
        True,
    )


def test_the_order_of_day_and_month_is_settled_by_the_file_or_asked_for():
    found, log = dates("5/6/18")
    assert (found, list(log.questions), log.entries[0].title) == ([None], ["date_order"], "5/6/18")
    assert dates("5/6/18", date_order="day_first")[0] == ["2018-06-05"]
    assert dates("5/6/18", "5/13/18")[0] == ["2018-05-06", "2018-05-13"]
    assert dates("5/6/18", "13/6/18")[0] == ["2018-06-05", "2018-06-13"]
    assert dates("5/6/18", "6/6/18", "7/6/18")[0] == ["2018-06-05", "2018-06-06", "2018-06-07"]


def test_dates_come_from_an_index_table_and_are_never_invented():
    text = "| Day | Date |\n|--|--|\n| [1](#day-1) | 2021-03-04 |\n| Day 3 | March 9, 2021 |\n\n## Day 1\n## Day 2\n## Day 3"
    assert [entry.date for entry in read(text).entries] == [date(2021, 3, 4), None, date(2021, 3, 9)]
    assert "1 of 3 entries have no date" in read(text).questions["start_date"]
    assert read(text, start_date=date(2021, 3, 4)).entries[1].date == date(2021, 3, 5)


def test_introduction_footer_projects_and_resources():
    log = read("""# My log
## Projects
| # | Project | Demo |
|---|---|---|
| 1 | [Cats](https://github.com/a/cats) | [Try](https://cats.example.org) |
## Resources
- [x] [A maths book](https://example.org/b)
- Lecture videos, 40%

## Day 1: Project @ Cats - Planning
#100DaysOfML ![a][plot]
## Day 2: Project @ cats -Data
## Notes
More.
## Licence
[plot]: a.png
""")
    assert (log.introduction[:8], log.footer[:10]) == ("# My log", "## Licence")
    assert [entry.body for entry in log.entries] == ["#100DaysOfML ![a][plot]\n\n[plot]: a.png", "## Notes\nMore."]
    (project,) = log.projects
    assert (project.title, project.repository, project.demo) == (
        "Cats",
        "https://github.com/a/cats",
        "https://cats.example.org",
    )
    assert all(entry.project is project for entry in log.entries)
    assert [(one.title, one.kind, one.progress) for one in log.resources] == [
        ("A maths book", "book", 100),
        ("Lecture videos, 40%", "video", 40),
    ]


def test_a_text_without_markers_is_a_draft_post():
    (post,) = read("# Attention\n\nEvery day 3 people ask.").posts
    assert (post.title, post.body, post.status) == ("Attention", "Every day 3 people ask.", "draft")


PIECES = [
    *(
        "## Day 1",
        "Day 2: {}",
        "**Day 3** {}",
        "`DAY-4` {}",
        "# {} | Day 5",
        "### Day 6-7 ({})",
        "R2D1 - 2020/05/08 {}",
    ),
    *("## Day 8: 5/6/18 {}", "## Day 9 {} - May 3", "- Day 2: {}", "{}", "# {}", "```", "---", "", "| Day 1 | {} |"),
    *("## [Day 3 {}](a.md)", "## Licence {}", "[a]: {}", "## Day 2: Project @ {}", "<summary>Day 4 {}</summary>"),
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12), st.sampled_from(["keep", "merge"]))
def test_no_word_is_ever_dropped(pieces, repeats):
    text = "\n".join(piece.format(f"word{chr(97 + number)}") for number, piece in enumerate(pieces))
    log = read(text, repeats=repeats)
    kept = " ".join([log.introduction, log.footer, *(f"{one.title} {one.body}" for one in (*log.entries, *log.posts))])
    assert set(re.findall(r"word[a-z]", text)) <= set(re.findall(r"word[a-z]", kept))


@given(
    st.lists(
        st.sampled_from(["## Day ", "1", "31", "/", "-", " ", "May", "\n", "R2D", ", ", "2020", "|"])
        | st.text(max_size=3)
    )
)
def test_any_text_is_read(pieces):
    log = read("".join(pieces))
    assert all(entry.last_day >= entry.day for entry in log.entries)
    assert bool(log.entries) != bool(log.posts)
