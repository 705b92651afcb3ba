"""A project's probes, as one query."""

import unittest

from analyzer import refusal
from product import Product

TABLES = "".join(
    f"CREATE TABLE {name} (id INT64, day DATE, kg INT64) PARTITION BY day;\n"
    for name in ("raw.loads", "mart.loads", "mart.lanes")
)


def merge_into(table: str) -> str:
    return (
        f"MERGE {table} t USING (SELECT * FROM raw.loads WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id\n"
        "WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;\n"
    )


class Combined(unittest.TestCase):
    def test_the_analyzer_accepts_one_query_with_a_row_for_each_question(self) -> None:
        files = {"prunelint.toml": 'catalog = ["tables.ddl"]', "tables.ddl": TABLES}
        files |= {"loads.sql": merge_into("mart.loads"), "lanes.sql": merge_into("mart.lanes")}
        with Product().laid_out([files]) as root:
            query = Product().run(root, "probe", "--combined")
        self.assertEqual(query.count(" AS question"), 2)
        self.assertEqual(query.count("UNION ALL"), 1)
        self.assertEqual(refusal(TABLES, query), "")
        self.assertNotEqual(refusal(TABLES.replace("id INT64", "other INT64"), query), "")
