"""The projects that the yardsticks take from the corpus and from the generators."""

from dataclasses import dataclass

import corpus
from authoring import OWN_FILE, project_of
from loads import Load
from product import Files


@dataclass(frozen=True)
class Subject:
    name: str
    files: Files
    path: str  # This file holds the load.


def of_load(load: Load) -> Subject:
    return Subject(load.name, project_of(load), OWN_FILE[load.framework])


def of_corpus(*folders: str) -> list[Subject]:
    """A case that needs flags is left out, since many are checked in one run."""
    subjects = []
    for folder in folders:
        for case in (each for each in corpus.cases_in(folder) if not each.flags):
            settings = 'catalog = ["schema.sql"]\n' * ("schema.sql" in case.files) + case.files.get(
                "prunelint.toml", ""
            )
            subjects.append(
                Subject(f"{folder}/{case.name}", case.files | {"prunelint.toml": settings}, corpus.OWN_FILE[folder])
            )
    return subjects
