"""Holds a script's edits and errors to what happens to rows when it runs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum
from itertools import compress

from catalog import EVENT_COLUMNS, HIDING_COLUMN
from datatypes import TIMESTAMP, InvalidError, UnsupportedError
from engine import TARGET, Run, Stored, Warehouse, prepare
from generate import Case
from linter import Linted
from scenes import SCENES, TICK, ZONES, Density, Scene
from scripts import Program

DUPLICATES, LOSS = "duplicates", "loses"
HARM_OF_ERROR = {
    "bound-narrower-than-source": DUPLICATES,
    "deletes-outside-window": LOSS,
    "partial-partition-overwrite": LOSS,
}
# The edits of these rules change the table by design.
MENDING_RULES = {*HARM_OF_ERROR, "by-source-scan", "bound-misses-stored-row", "watermark-edge"}
WAIT = timedelta(minutes=2)


class Fault(Enum):
    CHANGED_TABLE = "changed tables"
    INVALID_FIX = "invalid fixes"
    FALSE_ERROR = "false errors"
    DOUBTFUL_ERROR = "errors with no witness in a search that was cut short"
    FAILED_MEND = "mends that leave or bring harm"
    UNKNOWN_SQL = "fixes that the engine cannot read"
    BAD_ORIGINAL = "skipped, as the original does not run"


@dataclass(frozen=True)
class Failure:
    fault: Fault
    case: Case
    reason: str
    fixed: str = ""


@dataclass(frozen=True)
class Witness:
    scene: Scene
    density: Density
    run: Run


class BadOriginalError(Exception):
    """The fault is the generator's or the engine's."""


class Judge:
    def __init__(self, warehouse: Warehouse, linted: Linted, *, thorough: bool = True) -> None:
        self.thorough = thorough  # Otherwise the search for a witness ends after its first few runs.
        self.warehouse, self.linted, self.case = warehouse, linted, linted.case
        self.errors = {each.rule for each in linted.findings if each.is_error and each.rule in HARM_OF_ERROR}
        self.witnesses: dict[str, Witness] = {}
        self.zones = [zone for zone in ZONES if f"'{zone}'" in self.case.script]
        self.reads_the_time = any(word in self.case.script for word in ("CURRENT_", "@", "progress"))

    def failures(self) -> list[Failure]:
        linted, case = self.linted, self.case
        if not self.errors and linted.safely_fixed == linted.fully_fixed == case.script:
            return []
        try:
            self.original = prepare(case.script, case.target)
            self.retention = prepare(case.retention, case.target)
            found = [*self.false_errors(), *self.faults_of(linted.safely_fixed, case.script, safe=True)]
            # What is wrong with the safe edits would only be found again.
            return found or list(self.faults_of(linted.fully_fixed, linted.safely_fixed, safe=False))
        except (InvalidError, UnsupportedError, BadOriginalError) as error:
            return [Failure(Fault.BAD_ORIGINAL, case, str(error))]

    def faults_of(self, fixed: str, judged: str, *, safe: bool) -> Iterator[Failure]:
        if fixed in (judged, self.case.script):
            return
        edited = {each.rule for each in self.linted.findings if each.edit == "unsafe"}
        try:
            program = prepare(fixed, self.case.target)
            if not safe and edited & MENDING_RULES:
                fault, reason = Fault.FAILED_MEND, self.harm_left(program) or self.side_effect(program)
            else:
                # A subquery that is lifted reads the clock earlier, which is why its edit is unsafe.
                wait = timedelta() if not safe and "subquery-bound" in edited else WAIT
                fault, reason = Fault.CHANGED_TABLE, self.difference(program, self.data_for(safe=safe), wait)
        except InvalidError as error:
            fault, reason = Fault.INVALID_FIX, str(error)
        except UnsupportedError as error:
            fault, reason = Fault.UNKNOWN_SQL, str(error)
        if reason:
            yield Failure(fault, self.case, f"after the {'safe' if safe else 'unsafe'} edits: {reason}", fixed)

    def data_for(self, *, safe: bool) -> Stored | None:
        # The target does have the column, so no data meets this condition.
        if not safe and any(f"has a column `{HIDING_COLUMN}`" in each.advice for each in self.linted.findings):
            return None
        if safe or self.case.matches_moved_rows:
            return Stored.MOVED
        return Stored.STABLE if self.case.keeps_values else None

    def runs(self, wait: timedelta) -> list[Run]:
        """One run starts just before a midnight, and one later. Cases take turns, so that all clocks are tried."""
        clocks, turn = self.case.scene.clocks(), len(self.case.script)
        chosen = [clocks[turn % 2], clocks[2 + turn % 3]]
        return [Run(now, wait) for now in chosen[: 2 if self.reads_the_time else 1]]

    def load(self, stored: Stored, scene: Scene, density: Density = Density.USUAL) -> None:
        self.warehouse.enter(scene, density)
        self.warehouse.fill_target(self.case.target, self.case.value, stored)
        if stored is Stored.COMPLETE:
            self.warehouse.note_loaded_rows(self.case.target, self.case.column)

    def run(self, program: Program, run: Run) -> None:
        try:
            self.warehouse.run(program, run)
        except (InvalidError, UnsupportedError) as error:
            if program is self.original:
                raise BadOriginalError(str(error)) from error
            raise

    def side_effect(self, fixed: Program) -> str:
        """A mend changes its target by design, and no other table."""
        return self.difference(fixed, Stored.STABLE, timedelta(), TARGET) if self.original.written - {TARGET} else ""

    def difference(self, fixed: Program, stored: Stored | None, wait: timedelta, exempt: str = "") -> str:
        """How the fixed script leaves the tables differently. With no data to compare on, it only has to run."""
        self.load(stored or Stored.STABLE, self.case.scene)
        tables = sorted((self.original.written | fixed.written) - {exempt})
        for run in self.runs(wait):
            digests = []
            for program in (self.original, fixed):
                with self.warehouse.trial():
                    self.run(program, run)
                    digests.append(self.warehouse.digest(tables))
            if stored and digests[0] != digests[1]:
                old, new = (self.contents(program, run, tables) for program in (self.original, fixed))
                lines = [
                    f"{sign} {row}" for sign, rows in (("-", old - new), ("+", new - old)) for row in sorted(rows)[:3]
                ]
                counts = f"{(old - new).total()} rows go and {(new - old).total()} come"
                return "\n".join([f"{counts} when {stored.value}; {run}", *lines])
        return ""

    def contents(self, program: Program, run: Run, tables: list[str]) -> Counter[str]:
        with self.warehouse.trial():
            self.run(program, run)
            return Counter(self.warehouse.contents(tables))

    def harm(self, program: Program, run: Run) -> set[str]:
        """What a run does to a target that held each event once. Rows that expire on purpose do not count."""
        with self.warehouse.trial():
            if self.retention.steps:
                self.warehouse.run(self.retention, run)
                self.warehouse.excuse_missing_rows()
            self.run(program, run)
            done = self.warehouse.duplicated_and_lost(self.case.target, self.newest_row(run))
            ever = self.warehouse.duplicated_and_lost(self.case.target, datetime.max)
        return set(compress((DUPLICATES, LOSS), ever if ever != done and self.loads_only_the_future(run) else done))

    def loads_only_the_future(self, run: Run) -> bool:
        """The author of such a load expects rows from the future."""
        with self.warehouse.trial():
            self.warehouse.rows(f"DELETE FROM {TARGET}")
            self.run(self.original, run)
            [(earliest,)] = self.warehouse.rows(f"SELECT min(dated) FROM due JOIN {TARGET} USING (id)")
        return earliest is not None and earliest > self.newest_row(run)

    def newest_row(self, run: Run) -> datetime:
        """A row from the future proves nothing, but a civil time may be ahead of UTC by its zone."""
        if "CURRENT_" not in self.case.script:
            return datetime.max
        is_civil = EVENT_COLUMNS[self.case.column] != TIMESTAMP
        return run.now + timedelta(hours=14 if self.zones and is_civil else 0)

    def searches(self) -> Iterator[tuple[Scene, Density, list[Run]]]:
        """Ever wider searches for a witness, since most errors have one at the first try."""
        scene = self.case.scene
        searches = [(scene, Density.USUAL, scene.clocks()), (scene, Density.DENSE, scene.clocks())]
        if self.thorough and self.reads_the_time:
            # A fault may need summer time in any zone that the script names, or the turn of a year.
            others = [other for other in SCENES if other.zone in (scene.zone, *self.zones)]
            searches += [(other, Density.USUAL, other.clocks_over_a_month()) for other in others]
            searches.append((scene, Density.DENSE, scene.clocks_over_a_day()))
        if self.thorough:
            searches.append((scene, Density.VAST, scene.clocks()))
        for where, density, clocks in searches:
            yield where, density, [Run(now, tick=TICK) for now in (clocks if self.reads_the_time else clocks[:1])]

    def false_errors(self) -> Iterator[Failure]:
        claimed = {HARM_OF_ERROR[rule] for rule in self.errors}
        for scene, density, runs in self.searches() if claimed and not self.case.appends else ():
            self.load(Stored.COMPLETE, scene, density)
            for run in runs:
                for harm in self.harm(self.original, run):
                    self.witnesses.setdefault(harm, Witness(scene, density, run))
                if claimed <= self.witnesses.keys():
                    return
        for rule in sorted(self.errors):
            if HARM_OF_ERROR[rule] not in self.witnesses:
                why = "the script only appends" if self.case.appends else f"no run {HARM_OF_ERROR[rule]} a row"
                fault = Fault.FALSE_ERROR if self.thorough or self.case.appends else Fault.DOUBTFUL_ERROR
                yield Failure(fault, self.case, f"{rule} is reported, but {why}")

    def harm_left(self, fixed: Program) -> str:
        """The harm that an edit was to mend and that is still done, or harm that it brings."""
        findings = self.linted.findings
        mended = {each.rule for each in findings if each.edit and each.rule in self.errors}
        mended -= {each.rule for each in findings if not each.edit}
        if left := mended & {each.rule for each in self.linted.remaining if each.is_error}:
            return f"{min(left)} is still reported"
        cured = {HARM_OF_ERROR[rule] for rule in mended} - {HARM_OF_ERROR[rule] for rule in self.errors - mended}
        usual = Witness(self.case.scene, Density.USUAL, self.runs(timedelta())[-1])
        for witness in dict.fromkeys(self.witnesses[harm] for harm in sorted(cured)) or [usual]:
            self.load(Stored.COMPLETE, witness.scene, witness.density)
            after = self.harm(fixed, witness.run)
            if after and self.case.has_one_window:
                wrong = after & cured or after - self.harm(self.original, witness.run)
                if wrong:
                    return f"it {'still' if wrong & cured else 'now'} {' and '.join(sorted(wrong))} rows; {witness.run}"
        return ""
