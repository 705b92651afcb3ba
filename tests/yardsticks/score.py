"""What a yardstick counts, and the inputs on which the product falls short."""

from collections import Counter
from dataclasses import dataclass, field

from product import Files


@dataclass(frozen=True)
class Shortfall:
    measure: str
    name: str
    reason: str
    files: Files


@dataclass
class Score:
    # For each measure: on how many inputs it was taken, and on how many of those the product falls short.
    tried: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    shortfalls: list[Shortfall] = field(default_factory=list)

    def count(self, measure: str, *, fails: bool) -> None:
        self.tried[measure] += 1
        self.failed[measure] += fails

    def judge(self, measure: str, name: str, reason: str, files: Files) -> None:
        """The reason is empty where the product does well."""
        self.count(measure, fails=bool(reason))
        if reason:
            self.shortfalls.append(Shortfall(measure, name, reason, files))

    def add(self, other: "Score") -> None:
        self.tried.update(other.tried)
        self.failed.update(other.failed)
        self.shortfalls += other.shortfalls
