"""Holds the config, the names and the `ref` targets of generated projects to those in real dbt-core's manifest."""

import json
import random
import tempfile
import unittest
from pathlib import Path

import yaml

from project import Project

SETTINGS = {
    "materialized": ["table", "incremental", "incremental"],
    "unique_key": ["id", ["id", "shop"], [], None],
    "partition_by": [{"field": "day"}, {"field": "seen", "data_type": "timestamp", "granularity": "month"}],
    "cluster_by": ["id", ["shop", "id"]],
    "schema": ["marts", "{{ var('area', 'lake') }}"],
    "tags": ["private", ["daily"]],
}
NAMING = [
    "",
    "{% macro default__generate_schema_name(custom, node) %}{{ custom or target.schema }}{% endmacro %}",
    "{% macro generate_schema_name(custom, node) %}{{ 'vault' if 'private' in node.config.tags else node.fqn[1] }}"
    "{% endmacro %}{% macro generate_alias_name(custom, node) %}"
    "{{ custom or node.name }}{{ '__' ~ node.version | replace('.', '') if node.version }}{% endmacro %}",
]
FOLDERS = ["north", "south", "east", "west"]


def some_settings(chance: random.Random, plus: float = 0) -> dict:
    return {
        ("+" if chance.random() < plus else "") + key: chance.choice(values)
        for key, values in SETTINGS.items()
        if chance.random() < 0.3
    }


def model_text(chance: random.Random, source: str) -> str:
    settings = {key: value for key, value in some_settings(chance).items() if "{{" not in str(value)}
    return f"{{{{ config({settings!r}) }}}}" * bool(settings) + f"select id, shop, day, seen from {source}"


def generated(seed: int) -> dict[str, str]:
    chance = random.Random(seed)
    folders = {name: some_settings(chance, 0.8) | {"deep": some_settings(chance, 0.8)} for name in FOLDERS}
    files, entries, references = {"macros/names.sql": NAMING[seed % len(NAMING)]}, [], ["raw.events"]
    for number in range(40):
        name, folder = f"m{number}", "models/" + chance.choice(FOLDERS) + chance.choice(["", "/deep"])
        entry, stems, targets = {"name": name, "config": some_settings(chance)}, [name], [f"ref('{name}')"]
        if number % 4 == 1:
            latest = chance.choice([name, f"{name}_v2", f"other{number}"])
            second = {"v": 2, "config": some_settings(chance)} | ({"defined_in": latest} if "other" in latest else {})
            # dbt would take the model's string for a list of letters, to which the version's list is added.
            for key, value in second["config"].items():
                if isinstance(value, list) and not isinstance(entry["config"].get(key, []), list):
                    del entry["config"][key]
            entry["versions"] = [{"v": chance.choice([1, 1.5])}, second]
            stems = [f"{name}_v{entry['versions'][0]['v']}", latest]
            targets += [f"ref('{name}', v={each['v']})" for each in entry["versions"]]
        if number % 8 == 2:
            files[f"models/attic/{name}.sql"] = "{{ config(enabled=false, alias='old') }} select 1"
        else:
            entries.append(entry)
        for stem in stems:
            files[f"{folder}/{stem}.sql"] = model_text(chance, chance.choice(references[-4:]))
        references += [f"{{{{ {each} }}}}" for each in targets]
    settings = {"name": "shop", "profile": "shop", "models": {"shop": {"+materialized": "table"} | folders}}
    texts = {"dbt_project.yml": settings, "models/schema.yml": {"models": entries}}
    return files | {path: yaml.safe_dump(json.loads(json.dumps(value))) for path, value in texts.items()}


def listed(value) -> list[str]:
    return [value] if isinstance(value, str) else value or []


def as_dbt_has_it(node: dict, nodes: dict) -> dict:
    def name(each: dict) -> str:
        return ".".join(each[part] for part in ("database", "schema", "alias"))

    config, by = node["config"], node["config"].get("partition_by")
    layout = f"partitioned by {by.get('granularity', 'day')} on `{by['field']}`" if by else "no partitions"
    clusters = ", ".join(f"`{column}`" for column in listed(config.get("cluster_by")))
    merges = config["materialized"] == "incremental"
    return {
        "kind": "merge" if merges else "create",
        "key": listed(config["unique_key"]) if merges else [],
        "layout": layout + (f", clustered by {clusters}" if clusters else ""),
        "tables": [name(node)] + ([name(nodes[each]) for each in node["depends_on"]["nodes"]] or ["raw.events"]),
    }


def as_we_have_it(statement: dict) -> dict:
    return {
        "kind": statement["kind"],
        "key": statement["key"],
        "layout": statement["reads"][0]["layout"],
        "tables": [read["table"] for read in statement["reads"]],
    }


class Manifest(unittest.TestCase):
    maxDiff = None

    def test_generated_projects(self) -> None:
        for seed in range(len(NAMING)):
            with tempfile.TemporaryDirectory() as folder:
                project = Project(Path(folder), generated(seed))
                statements = json.loads(project.prunelint("explain", ".", "--format=json"))["statements"]
                ours = {each["path"]: as_we_have_it(each) for each in statements}
                project.dbt("parse")
                nodes = json.loads((Path(folder) / "target/manifest.json").read_text())["nodes"]
                self.assertEqual(len(nodes), 50)
                for node in nodes.values():
                    with self.subTest(seed=seed, path=node["original_file_path"]):
                        self.assertEqual(ours[node["original_file_path"]], as_dbt_has_it(node, nodes))
