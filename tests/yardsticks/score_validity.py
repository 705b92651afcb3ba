"""Holds edits, probes and claims about types and columns to Google's analyzer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analyzer import refusal
from authoring import TARGET, create, types_of
from catalog import DECLARED, SOURCES, UNDECLARED, project_files
from generate import Case
from loads import Framework, Load
from product import Files, Product
from score import Score
from sent import scripts_sent
from subjects import Subject, of_load
from terms import Dice
from world import TABLES

REFUSED_EDITS = "edits that the analyzer refuses"
REFUSED_PROBES = "probes that the analyzer refuses"
FALSE_CLAIMS = "type-mismatch and missing-column that the analyzer accepts"
CLAIMS = {"type-mismatch", "missing-column"}
# With such a refusal, the analyzer has not got as far as types and columns.
NO_VERDICT = re.compile(r"Syntax error|Table not found|Function not found|Query parameter|not supported")
# A slip puts one word in the place of another of its group.
SLIPS = [
    ["CURRENT_DATE", "CURRENT_TIMESTAMP", "CURRENT_DATETIME"],
    ["DATE", "TIMESTAMP", "DATETIME"],
    ["id", "day", "ts", "dt", "p", "absent"],
    ["order_id", "order_day", "ordered_at", "loaded_at", "absent"],
]


@dataclass(frozen=True)
class Typed:
    """A project, with the DDL of all its tables whether or not prunelint is given that."""

    subject: Subject
    ddl: str
    load: Load | None = None

    @property
    def is_plain(self) -> bool:
        return self.load is None or self.load.framework is Framework.SCRIPT


def typed_case(case: Case) -> Typed:
    ddl = [
        create(f"{dataset}.{name}", columns) for name, columns in SOURCES.items() for dataset in (DECLARED, UNDECLARED)
    ]
    subject = Subject(f"script {case.name}", project_files([case.target]) | {"load.sql": case.script}, "load.sql")
    return Typed(subject, "".join(ddl) + create(case.target.name, case.target.columns))


def typed_load(load: Load) -> Typed:
    ddl = [create(f"raw.{name}", columns) for name, columns in TABLES.items()]
    return Typed(of_load(load), "".join(ddl) + create(TARGET, types_of(load.columns)), load)


def with_a_slip(typed: Typed) -> Typed:
    subject, dice = typed.subject, Dice(typed.subject.name)
    source = subject.files[subject.path]
    places = [(word, group) for group in SLIPS for word in re.finditer(rf"\b({'|'.join(group)})\b(?!['\"])", source)]
    if not places:
        return typed
    word, group = dice.choice(places)
    slipped = source[: word.start()] + dice.choice([each for each in group if each != word[0]]) + source[word.end() :]
    return replace(
        typed, subject=Subject(f"{subject.name} slip", subject.files | {subject.path: slipped}, subject.path)
    )


def sent(projects: Sequence[tuple[Typed, Files]]) -> list[str]:
    models = iter(scripts_sent([(typed.load, files) for typed, files in projects if typed.load and not typed.is_plain]))
    return [files[typed.subject.path] if typed.is_plain else next(models) for typed, files in projects]


def judge_edits(score: Score, product: Product, all_typed: Sequence[Typed]) -> None:
    projects = [each.subject.files for each in all_typed]
    fixed = [(typed, each.files) for typed, each in zip(all_typed, product.check(projects, fix=True), strict=True)]
    fixed = [(typed, files) for typed, files in fixed if files != typed.subject.files]
    scripts = sent([(typed, typed.subject.files) for typed, _ in fixed] + fixed)
    for (typed, files), before, after in zip(fixed, scripts, scripts[len(fixed) :], strict=False):
        if before != after and not refusal(typed.ddl, before):
            shown = typed.subject.files | {"fixed.txt": files[typed.subject.path]}
            score.judge(REFUSED_EDITS, typed.subject.name, refusal(typed.ddl, after), shown)


def judge_probes(score: Score, product: Product, plain: Sequence[Typed]) -> None:
    for typed, probes in zip(plain, product.probes([each.subject.files for each in plain]), strict=True):
        subject = typed.subject
        script = subject.files[subject.path]
        for probe in probes if probes and not refusal(typed.ddl, script) else []:
            score.judge(
                REFUSED_PROBES, subject.name, refusal(typed.ddl + script, probe), subject.files | {"probe.txt": probe}
            )


def judge_claims(score: Score, product: Product, all_typed: Sequence[Typed]) -> None:
    pairs = [(each, each) for each in all_typed] + [
        (each, slip) for each in all_typed if (slip := with_a_slip(each)) != each
    ]
    checked = product.check([typed.subject.files for _, typed in pairs])
    claims = [sorted({each.rule for each in result.findings} & CLAIMS) for result in checked]
    accused = [(pair, rules) for pair, rules in zip(pairs, claims, strict=True) if rules]
    scripts = iter(sent([(each, each.subject.files) for pair, _ in accused for each in pair]))
    for (original, typed), rules in accused:
        before, script = next(scripts), next(scripts)
        # A slip in what only the first build sends is out of the analyzer's sight.
        if (typed is original or script != before) and not NO_VERDICT.search(reason := refusal(typed.ddl, script)):
            score.judge(FALSE_CLAIMS, typed.subject.name, "" if reason else ", ".join(rules), typed.subject.files)


def score_validity(products: Sequence[Product], all_typed: Sequence[Typed]) -> list[Score]:
    scores = [Score() for _ in products]
    for product, score in zip(products, scores, strict=True):
        judge_edits(score, product, all_typed)
        judge_probes(score, product, [each for each in all_typed if each.is_plain])
        judge_claims(score, product, all_typed)
    return scores
