from datetime import UTC, date, datetime, timedelta

import pytest

from daylab.journal.clock import Clock
from daylab.journal.goals import history_of, posts_this_week
from daylab.journal.models import ClockSetting, Post
from daylab.journal.streaks import streaks

TODAY = date(2026, 3, 20)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture
def clock_at(learner, monkeypatch):
    def clock_at(now, *settings):
        monkeypatch.setattr("django.utils.timezone.now", lambda: utc(now))
        for since, zone, hour in settings:
            ClockSetting.objects.create(owner=learner, since=utc(since), time_zone=zone, day_starts_at=hour)
        return Clock(learner)

    return clock_at


@pytest.mark.parametrize(
    ("pattern", "current", "longest"),
    [("", 0, 0), ("xxx", 3, 3), ("xx.", 2, 2), ("xx..", 2, 2), ("xx...", 0, 2), ("x.x.x", 3, 3), ("xxx..x", 1, 3)],
)
def test_one_rest_day_is_allowed_and_never_two(pattern, current, longest):
    """The pattern's last day is today."""
    active = [TODAY - timedelta(back) for back, mark in enumerate(reversed(pattern)) if mark == "x"]
    found = streaks(active, TODAY)
    assert (found.current, found.longest, found.ends_unless_active_today) == (current, longest, pattern == "xx..")


@pytest.mark.parametrize(
    ("moment", "day"),
    [
        ("2026-03-08 07:59", 7),  # 03:59 on the night that the clocks go forward.
        ("2026-03-08 08:00", 8),
        ("2026-11-01 08:59", 31),  # And on the night that they go back.
        ("2026-11-01 09:00", 1),
    ],
)
def test_days_turn_over_at_the_chosen_hour_on_the_wall_clock(clock_at, moment, day):
    assert clock_at(moment, ("2026-01-01", "America/New_York", 4)).today().day == day


def test_a_move_rewrites_no_earlier_day(clock_at):
    clock = clock_at("2026-03-20", ("2026-01-01", "America/Los_Angeles", 0), ("2026-03-10", "Asia/Tokyo", 0))
    assert [clock.date_of(utc(moment)).day for moment in ("2026-03-05 03:00", "2026-03-15 03:00")] == [4, 15]


def test_a_day_lost_flying_east_breaks_no_streak(clock_at, learner, write):
    for day in (15, 16, 19):  # The 17th was a rest day, and the 18th was lost to the date line.
        write(date=date(2026, 3, day))
    clock = clock_at(
        "2026-03-19 06:00", ("2026-01-01", "America/Los_Angeles", 0), ("2026-03-18 20:00", "Pacific/Auckland", 0)
    )
    assert streaks(history_of(learner, clock).active_dates, clock.today(), clock.dates_cut_short()).current == 3


def test_a_day_lived_before_flying_west_still_counts_and_a_future_one_does_not(clock_at, learner, write):
    for day in (18, 19, 20):
        write(date=date(2026, 3, day))
    clock = clock_at(
        "2026-03-19 01:00", ("2026-01-01", "Pacific/Auckland", 0), ("2026-03-19 00:00", "America/Los_Angeles", 0)
    )
    assert (clock.today().day, streaks(history_of(learner, clock).active_dates, clock.today()).current) == (18, 2)


def test_a_week_of_posts_starts_on_the_learners_monday(clock_at, learner, write):
    for moment in ("2026-03-15 14:59", "2026-03-15 15:00"):
        write(Post, status="published", slug="a", published_at=utc(moment))
    write(Post)
    assert posts_this_week(learner, clock_at("2026-03-20", ("2026-01-01", "Asia/Tokyo", 0))) == 1


def test_earning_a_point_makes_a_day_active(learner, hand_in, work):
    counts = []
    for cells in (["x = 1"], []):
        hand_in(*cells)
        work()
        counts.append(len(history_of(learner, Clock(learner)).active_dates))
    assert counts == [0, 1]


def test_the_first_visit_sets_the_zone_and_a_later_one_only_offers_to(browser, learner):
    browser.cookies["time_zone"] = "Asia/Tokyo"
    assert "Switch to" not in browser.get("/").text
    browser.cookies["time_zone"] = "America/Lima"
    assert "Switch to America/Lima" in browser.get("/").text
    assert Clock(learner).setting.time_zone == "Asia/Tokyo"
    browser.post("/journal/settings/travel/", {"time_zone": "America/Lima"})
    assert Clock(learner).setting.time_zone == "America/Lima"
