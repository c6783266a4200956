"""Which day a moment belongs to, for one learner."""

from bisect import bisect_right
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise
from zoneinfo import ZoneInfo, available_timezones

from django.utils import timezone

from daylab.accounts.models import User
from daylab.journal.models import ClockSetting


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


class Clock:
    def __init__(self, owner: User) -> None:
        self._owner = owner
        self._history = list(ClockSetting.objects.filter(owner=owner))
        self.is_set = bool(self._history)
        self._history = self._history or [ClockSetting(time_zone="UTC")]

    @property
    def setting(self) -> ClockSetting:
        return self._history[-1]

    def change(self, time_zone: str, day_starts_at: int) -> None:
        if not self.is_set or (time_zone, day_starts_at) != (self.setting.time_zone, self.setting.day_starts_at):
            setting = ClockSetting.objects.create(owner=self._owner, time_zone=time_zone, day_starts_at=day_starts_at)
            self._history = [*self._history, setting] if self.is_set else [setting]
            self.is_set = True

    def differs_from(self, time_zone: str) -> bool:
        now = timezone.now()
        return len({now.astimezone(ZoneInfo(zone)).utcoffset() for zone in (time_zone, self.setting.time_zone)}) > 1

    def today(self) -> date:
        return self.date_of(timezone.now())

    def date_of(self, moment: datetime) -> date:
        """By the setting that held at that moment. The first one also covers all time before it."""
        index = bisect_right(self._history, moment, key=lambda setting: setting.since)
        return _date_under(self._history[max(index - 1, 0)], moment)

    def latest_date(self) -> date:
        """Today or, after a flight west, the later date that the learner has already seen."""
        return max([self.today(), *(_date_under(old, new.since) for old, new in pairwise(self._history))])

    def dates_cut_short(self) -> set[date]:
        """Those that a move east ended early or skipped. Missing one breaks no streak."""
        jumps = ((_date_under(old, new.since), _date_under(new, new.since)) for old, new in pairwise(self._history))
        return {left + timedelta(days) for left, reached in jumps for days in range((reached - left).days)}


def _date_under(setting: ClockSetting, moment: datetime) -> date:
    # By the clock on the wall, so a day of 23 or 25 hours is still one day.
    wall = moment.astimezone(ZoneInfo(setting.time_zone)).replace(tzinfo=None)
    return (wall - timedelta(hours=setting.day_starts_at)).date()
