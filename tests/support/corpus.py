"""Reads the cases of the corpus as projects."""

import re
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
DIRECTIVE = re.compile(r"-- ([a-z ]{2,8}): (.*)")
OWN_FILE = {"cases": "case.sql", "dbt": "models/m.sql", "dataform": "definitions/m.sqlx"}


@dataclass(frozen=True)
class Case:
    name: str
    files: dict[str, str]
    flags: list[str]


def cases_in(folder: str) -> list[Case]:
    cases: list[Case] = []
    for path in sorted((CORPUS / folder).glob("*.sql")):
        shared = files = {"schema.sql": ""}
        current = "schema.sql"
        for line in path.read_text().splitlines():
            found = DIRECTIVE.fullmatch(line)
            key, value = found.groups() if found else ("", "")
            if key == "case":
                current = OWN_FILE[folder]
                files = {name: text for name, text in shared.items() if name != "schema.sql" or folder == "cases"}
                cases.append(Case(f"{path.stem}/{value}", files, []))
            if key == "file":
                current = value
            if key in ("case", "file"):
                files[current] = ""
            elif key == "config":
                files["prunelint.toml"] = f"{files.get('prunelint.toml', '')}{value}\n"
            elif key == "catalog":
                files["schema.sql"] = ""
            elif key == "flags":
                cases[-1].flags.extend(value.split())
            elif not key:
                files[current] += f"{line}\n"
    return cases
