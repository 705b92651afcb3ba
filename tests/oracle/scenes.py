"""Where and when a script runs, and the instants at which that makes a fault likely to show."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum, auto

from datatypes import zone_named

EXACT, TICK, SECOND = timedelta(), timedelta(microseconds=1), timedelta(seconds=1)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
# Each zone has the days on which its clocks changed. Sao Paulo's did so at midnight.
ZONES = {
    "America/Los_Angeles": [date(2017, 11, 5), date(2018, 3, 11)],
    "America/Sao_Paulo": [date(2017, 10, 15), date(2018, 2, 18)],
    "Europe/London": [date(2017, 10, 29), date(2018, 3, 25)],
    "Australia/Sydney": [date(2017, 10, 1), date(2018, 4, 1)],
    "Asia/Tokyo": [],
    "Asia/Kolkata": [],
    "+05:45": [],
    "-08:00": [],
    "UTC": [],
}
TURNS = [date(2018, 1, 1), date(2018, 3, 1)]
# This is the linter's present. Every literal date near a scene lies before it.
PRESENT = date(2018, 4, 15)


class Density(Enum):
    """About 700, 3,000 and 50,000 instants. The last two serve the search for an error's witness."""

    USUAL = auto()
    DENSE = auto()
    VAST = auto()


@dataclass(frozen=True)
class Scene:
    zone: str
    day: date

    def midnight(self, days_later: int, *, local: bool = False) -> datetime:
        """Like every instant here, it is given as the civil time in UTC."""
        start = datetime.combine(self.day + days_later * DAY, time(), zone_named(self.zone) if local else UTC)
        return start.astimezone(UTC).replace(tzinfo=None)

    def instants(self, density: Density) -> list[datetime]:
        """Times of day near the scene, midnights further off and starts of months beyond, with their neighbours."""
        days = {each for each in range(-480, 380) if (self.day + each * DAY).day == 1}
        if density is Density.USUAL:
            days |= {*range(-14, 8), *range(-100, 40, 9)}
            times = {self.midnight(0) + each * HOUR + offset for each in range(-120, 60) for offset in (-TICK, EXACT)}
        else:
            reach, near = (130, 5) if density is Density.DENSE else (480, 70)
            days |= {*range(-reach, reach // 3)}
            quarters = [self.midnight(0) + each * HOUR / 4 for each in range(-96 * near, 64 * near)]
            edges = quarters[::2] if density is Density.DENSE else quarters
            times = {*quarters, *(edge + offset for edge in edges for offset in (-SECOND, -TICK, SECOND))}
        midnights = {self.midnight(each, local=local) for each in days for local in (False, True)}
        around = {edge + offset for edge in midnights for offset in (-TICK, EXACT, TICK)}
        # A fault at one instant must show even if a row of that instant is new, has moved or is filtered out.
        repeated = [each for each in around if -7 * DAY < each - self.midnight(0) < 4 * DAY]
        return sorted([*(times | around), *repeated, *repeated])

    def clocks(self) -> list[datetime]:
        """The first two come just before the day starts, in UTC and in the zone."""
        minute = timedelta(minutes=1)
        eves = [self.midnight(0) - minute, self.midnight(0, local=True) - minute]
        return [*eves, self.midnight(1), self.midnight(2) + 12 * HOUR, self.midnight(3) + 5 * HOUR]

    def clocks_over_a_day(self) -> list[datetime]:
        """A window that ends at an exact time of day may hold rows at only one of these."""
        quarters = [self.midnight(0) + each * HOUR / 4 for each in range(96)]
        return [*quarters, *(each - TICK for each in quarters[::4]), *(each + SECOND for each in quarters[::8])]

    def clocks_over_a_month(self) -> list[datetime]:
        days = (*range(-2, 6), 14, 17, 21, 31)
        midnights = [self.midnight(each, local=local) for each in days for local in (False, True)]
        return sorted({edge + offset for edge in midnights for offset in (-TICK, EXACT)})


SCENES = [Scene(zone, day) for zone, changes in ZONES.items() for day in (*changes, *TURNS)]
