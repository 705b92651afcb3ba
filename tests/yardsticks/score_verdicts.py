"""Holds the verdicts of `prunelint loads` to what series of runs do to a table."""

from typing import Any

from loads import DAY, Load
from product import Files, Verdicts
from score import Score
from series import WITHOUT_A_CHANGE, Outcome
from world import DAILY, HOURLY, Cadence, Scenario

REFUTED_SAME = "`same` verdicts that a series refutes"
REFUTED_CONDITIONAL = "`conditional` verdicts that a series refutes though it meets their conditions"
UNCONFIRMED = "`differs` verdicts that no series confirms"
UNKNOWN = "loads whose next run is `unknown`"

A_DAY = DAILY.period.total_seconds()
# In the synthetic data these two always agree, `loaded_at` is set on arrival, and no partition is emptied.
AGREEING = {DAY, "ordered_at"}
ALWAYS_MET = {"name", "keeps_a_row"}


def cadences_that_meet(condition: dict[str, Any], scenario: Scenario) -> set[Cadence]:
    """A condition of any other kind is one that the data breaks, or that the series cannot test."""
    kind, seconds = condition["kind"], condition["seconds"]
    if kind in ALWAYS_MET or (kind == "agreement" and set(condition["columns"]) <= AGREEING):
        return {DAILY, HOURLY}
    if kind == "cadence":
        return {each for each in (DAILY, HOURLY) if each.period.total_seconds() == seconds}
    # The hourly series misses runs for six hours. The newest row is a day old when the daily one comes to it.
    if kind == "limit" and scenario is Scenario.MISSED_RUN:
        return {HOURLY} if seconds >= A_DAY else set()
    return {DAILY} if kind == "limit" and seconds > A_DAY else set()


def refutation(verdict: dict[str, Any], scenario: Scenario, outcome: Outcome) -> bool | None:
    """It is None if no series meets the conditions."""
    cadences = set(outcome.cadences) if scenario in WITHOUT_A_CHANGE else {DAILY}
    for condition in verdict["conditions"]:
        cadences &= cadences_that_meet(condition, scenario)
    if not cadences:
        return None
    if scenario not in WITHOUT_A_CHANGE and any(each["kind"] == "limit" for each in verdict["conditions"]):
        return scenario in outcome.differs_for_newest_row
    return bool(cadences & outcome.differs[scenario])


def judge_verdicts(score: Score, load: Load, files: Files, verdicts: Verdicts, outcome: Outcome) -> None:
    score.count(UNKNOWN, fails=verdicts["next_run"]["verdict"] == "unknown")
    for scenario in Scenario:
        verdict = verdicts[scenario.value]
        name, reason = f"{load.name} {scenario.value}", f"{verdict['reason']} {outcome.failure}"
        if verdict["verdict"] == "same":
            score.judge(REFUTED_SAME, name, reason if outcome.differs[scenario] else "", files)
        elif verdict["verdict"] == "differs":
            score.judge(UNCONFIRMED, name, "" if outcome.differs[scenario] else reason, files)
        elif verdict["verdict"] == "conditional" and (is_refuted := refutation(verdict, scenario, outcome)) is not None:
            score.judge(REFUTED_CONDITIONAL, name, reason if is_refuted else "", files)
