"""Holds findings to the meaning of a query, and not to its words."""

from collections.abc import Sequence

from product import Checked, Files, Product
from respell import renamed, respellings
from rewrites import text
from score import Score
from subjects import Subject
from templates import site_in

RESPELLED = "respellings that change the data findings"
RENAMED = "renamings that change an error or a safe fix"


def data_findings(checked: Checked) -> set[str]:
    return {f"{each.severity}[{each.rule}]" for each in checked.findings if each.is_about_data}


def firm_claims(checked: Checked) -> set[str]:
    errors = {f"error[{each.rule}]" for each in checked.findings if each.severity == "error"}
    return errors | {f"safe[{each.rule}]" for each in checked.findings if each.edit == "safe"}


def change(before: set[str], after: set[str]) -> str:
    return " ".join([f"-{each}" for each in sorted(before - after)] + [f"+{each}" for each in sorted(after - before)])


def score_spelling(products: Sequence[Product], subjects: Sequence[Subject]) -> list[Score]:
    projects: list[Files] = []
    pairs: list[tuple[str, str, int, int]] = []  # Each has a name, a kind, and the places of its two projects.

    def add(name: str, kind: str, base: int, files: Files) -> int:
        pairs.append((name, kind, base, len(projects)))
        projects.append(files)
        return len(projects) - 1

    for subject in subjects:
        original, site = len(projects), site_in(subject.path, subject.files[subject.path])
        projects.append(subject.files)
        if (meaningless := renamed(subject.files, site)) != subject.files:
            add(subject.name, "", original, meaningless)
        if site:
            # Each rewrite is compared with the query as sqlglot writes it, so that it is the only difference.
            plain = add(
                subject.name, "layout", original, subject.files | {subject.path: site.holding(text(site.query))}
            )
            for kind, files in respellings(subject.files, subject.path, site):
                add(subject.name, kind, plain, files)
    scores = []
    for product in products:
        score, checked = Score(), product.check(projects)
        for name, kind, base, other in pairs:
            claims = data_findings if kind else firm_claims
            reason = change(claims(checked[base]), claims(checked[other]))
            files = projects[other] | {
                f"original/{path}": each for path, each in projects[base].items() if each != projects[other][path]
            }
            score.judge(RESPELLED if kind else RENAMED, f"{name} {kind}".strip(), reason, files)
            if kind:
                score.count(f"{RESPELLED}: {kind}", fails=bool(reason))
            if kind and (reason or claims(checked[base])):
                score.count(f"{RESPELLED}, of those with a finding", fails=bool(reason))
        scores.append(score)
    return scores
