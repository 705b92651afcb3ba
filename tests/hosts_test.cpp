// SQL in Python and Terraform.
#include <doctest/doctest.h>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

Outcome check_python(const std::string& code, const std::string& flags = "") {
  write_file("schema.sql", kSchema);
  write_file("job.py", "from google.cloud import bigquery\n" + code + "\n");
  return check("job.py --catalog schema.sql " + flags);
}

TEST_CASE("Python's strings are followed to BigQuery, however they are built") {
  const Sandbox sandbox;
  for (const std::string pattern :
       {"client.query('DELETE d.t WHERE COLUMN = CURRENT_DATE()')",
        "client.query(r\"\"\"DELETE d.t\nWHERE COLUMN = @x\"\"\")",
        "client.query('DELETE d.t '  # Why.\n  \"WHERE COLUMN = @x\")",
        "TABLE = 'd.t'\ndef f(x):\n  client.query(f\"DELETE `{TABLE}` WHERE COLUMN = '{x['a']:%F}'\")",
        "client.query('DELETE ' + 'd.t' + \" WHERE COLUMN = '\" + str(x) + \"'\")",
        "SQL = 'DELETE {0} WHERE COLUMN = {x}'\nclient.query(SQL.format('d.t', x=f(1)))",
        "client.query('DELETE %s WHERE COLUMN = %s' % ('d.t', x))",
        "sql = 'DELETE d.t WHERE id = 1'\nif x:\n  sql += ' AND COLUMN = @x'\nclient.query(sql)",
        "def sql():\n  return 'DELETE d.t WHERE COLUMN = @x'"}) {
    const auto with = [&pattern](const char* column) {
      return std::string(pattern).replace(pattern.find("COLUMN"), 6, column);
    };
    CHECK_MESSAGE(check_python(with("id")).alarms() == "unbounded-delete", pattern);
    const Outcome bounded = check_python(with("day"));
    CHECK_MESSAGE(bounded.findings().empty(), pattern);
    CHECK(bounded.summary("statements") == 1);
  }
}

TEST_CASE("a Python string that is not for BigQuery stays quiet") {
  const Sandbox sandbox;
  for (const char* code :
       {"def f():\n  'DELETE d.t WHERE id = 1'", "logger.info('DELETE d.t WHERE id = 1')",
        "assert sql == 'DELETE d.t WHERE id = 1'", "cursor.execute('DELETE FROM d.t WHERE id = 1')",
        "start = 'MERGE d.t USING d.s ON'", "import psycopg\nrun('DELETE FROM d.t WHERE id = 1')"})
    CHECK_MESSAGE(check_python(code).findings().empty(), code);
  CHECK(check_python("client.query('DELETE d.t WHERE WHERE')").alarms() == "syntax-error");
  CHECK(check_python("client.query(f'DELETE d.t WHERE id = 1 {more}')").alarms() == "nothing");
  CHECK(check_python("x = (").findings().at(0).rule == "not-analyzed");
  CHECK(check_python("# prunelint: ignore unbounded-delete\nclient.query('DELETE d.t WHERE id = 1')")
            .findings()
            .empty());
  write_file("env/pyvenv.cfg", "");
  write_file("env/job.py", "import bigquery\nclient.query('DELETE d.t WHERE id = 1')");
  CHECK(check(".").findings().empty());
}

TEST_CASE("whatever looks like DML in Python is judged or counted") {
  const Sandbox sandbox;
  for (const char* code : {"bigquery.Client(client_options=given).query('DELETE FROM d.t WHERE id = 1')",
                           "client.query('SET @@query_label = \"a:b\"; DELETE FROM d.t WHERE id = 1')",
                           "def purge(client, sql='DELETE FROM d.t WHERE id = 1'):\n  client.query(sql)",
                           R"(client.query(f"DELETE FROM d.t WHERE id = {row["id"]}"))",
                           R"(client.query('DELETE FROM d.t WHERE \x69d = 1'))"})
    CHECK_MESSAGE(check_python(code).alarms() == "unbounded-delete", code);
  CHECK(check_python("run(f'DELETE FROM d.t {alias} {more} WHERE id = 1')").summary("not_analyzed") == 1);
  CHECK(check_python("doc = 'Update the table, and set mode = full to delete from it where needed'")
            .findings()
            .empty());
}

TEST_CASE("Python's other ways to BigQuery are followed") {
  const Sandbox sandbox;
  write_file("schema.sql", kSchema);
  for (const char* code :
       {"import pandas_gbq\npandas_gbq.read_gbq('DELETE FROM d.t WHERE id = 1')",
        "import bigframes.pandas as bpd\nbpd.read_gbq_query('DELETE FROM d.t WHERE id = 1')",
        "SQLExecuteQueryOperator(conn_id='google_cloud_default', sql='DELETE FROM d.t WHERE id = 1')"}) {
    write_file("job.py", code);
    CHECK_MESSAGE(check(".").alarms() == "unbounded-delete", code);
  }
  write_file("job.py", "SQLExecuteQueryOperator(conn_id='shop', sql='DELETE FROM d.t WHERE id = 1')");
  CHECK(check(".").alarms() == "nothing");
}

TEST_CASE("a piece of a Python script is judged in its place, and a stale value proves nothing") {
  const Sandbox sandbox;
  const std::string pieces = "sql = 'BEGIN TRANSACTION;'\nsql += 'DELETE d.t WHERE id = 7'\nsql += ";
  CHECK(check_python(pieces + "' AND day = @day; COMMIT;'\nclient.query(sql)").alarms() == "nothing");
  CHECK(check_python(pieces + "'; COMMIT;'\nclient.query(sql)").alarms() == "unbounded-delete");
  const std::string send =
      "\nclient.query(f\"\"\"MERGE d.t t USING (SELECT * FROM d.s WHERE day >= CURRENT_DATE() - {days}) s\n"
      "ON t.id = s.id AND t.day = s.day AND t.day >= CURRENT_DATE() - 30 WHEN NOT MATCHED THEN INSERT "
      "ROW\"\"\")";
  CHECK(check_python("days = 90" + send).alarms() == "bound-narrower-than-source");
  for (const char* change : {"days -= 60", "if short: days = 7", "def shorten():\n  global days\n  days = 7"})
    CHECK_MESSAGE(check_python(std::string("days = 90\n").append(change).append(send)).alarms() == "nothing",
                  change);
}

TEST_CASE("Python gives a layout under a name that is bound once, and through an operator") {
  const Sandbox sandbox;
  const std::string made =
      "NAME = os.environ['T']\ntable = bigquery.Table(NAME)\ntable.time_partitioning = "
      "bigquery.TimePartitioning(field='day')\n";
  const std::string purge = "client.query(f'DELETE `{NAME}` WHERE id = 1')";
  CHECK(check_python(made + purge).alarms() == "unbounded-delete");
  check_python(made + "table.clustering_fields = ['id']\n" + purge);
  CHECK(contains(run("explain .").out, "clustered by `id`"));
  CHECK(check_python(made + "NAME = other()\n" + purge).alarms() == "nothing");
  CHECK(check_python("BigQueryCreateTableOperator(dataset_id='d', table_id='u', "
                     "table_resource={'timePartitioning': {'field': 'day'}})\n"
                     "client.query('DELETE d.u WHERE id = 1')")
            .alarms() == "unbounded-delete");
}

TEST_CASE("Airflow's decorator gives a schedule, and ds_add a distance") {
  const Sandbox sandbox;
  const std::string append =
      "def loads():\n  BigQueryInsertJobOperator(sql='INSERT d.t SELECT * FROM d.s WHERE day >= "
      "CURRENT_DATE() - 3')";
  CHECK(check_python("@dag(schedule='@daily')\n" + append).alarms() == "overlapping-append");
  CHECK(check_python("@dag(schedule=None)\n" + append).alarms() == "nothing");
  const auto reload = [](const std::string& start) {
    return check_python(
               R"(client.query("""DELETE d.t WHERE day BETWEEN '{{ macros.ds_add(ds, -1) }}' AND '{{ ds }}';
INSERT d.t SELECT * FROM d.s WHERE day BETWEEN '{{ macros.ds_add(ds, )" +
               start + R"() }}' AND '{{ ds }}'"""))")
        .alarms();
  };
  CHECK(reload("-3") == "bound-narrower-than-source");
  CHECK(reload("-1") == "nothing");
}

TEST_CASE("an edit in a Python string has its escaping and its fields, or is withheld") {
  const Sandbox sandbox;
  check_python(R"(client.query('DELETE d.t WHERE CAST(day AS STRING) = "2026-03-01"'))", "--fix");
  CHECK(contains(read_file("job.py"), R"('DELETE d.t WHERE day = DATE \'2026-03-01\'')"));
  const std::string merge =
      "MERGE d.t t USING (SELECT * FROM d.s WHERE day >= CURRENT_DATE() - DAYS) s ON t.id = s.id WHEN NOT "
      "MATCHED THEN INSERT ROW";
  const auto with = [&merge](const char* days) {
    return std::string(merge).replace(merge.find("DAYS"), 4, days);
  };
  check_python("client.query(f'" + with("{days}") + "')", "--fix --unsafe-fixes");
  CHECK(contains(read_file("job.py"), "t.day >= CURRENT_DATE() - {days}"));
  for (const std::string& code :
       {"client.query('" + with("%s") + "' % days)", "N = 3\nclient.query(f'" + with("{N}") + "')"}) {
    CHECK(check_python(code, "--fix --unsafe-fixes").summary("fixed") == 0);
    CHECK(contains(read_file("job.py"), code));
  }
}

TEST_CASE("an Airflow operator's destination and its DAG's schedule count, and so does a TimePartitioning") {
  const Sandbox sandbox;
  const std::string task =
      "BigQueryInsertJobOperator(configuration={'query': {'query': 'SELECT id, day FROM d.s WHERE day = "
      "CURRENT_DATE()',\n"
      "  'destinationTable': {'datasetId': 'd', 'tableId': 't'}, 'writeDisposition': 'WRITE_APPEND'}})";
  CHECK(check_python("dag = DAG('rides', schedule='@hourly')\n" + task).alarms() == "overlapping-append");
  CHECK(check_python("dag = DAG('rides', schedule='30 4 * * *')\n" + task).alarms() == "nothing");
  write_file("job.py",
             "import bigquery\ntable = bigquery.Table('d.u')\ntable.time_partitioning = "
             "bigquery.TimePartitioning(field='day')\n"
             "client.query('DELETE d.u WHERE id = 1')");
  CHECK(check("job.py").alarms() == "unbounded-delete");
}

TEST_CASE("Terraform gives layouts to the SQL beside it, through variables, locals and for_each") {
  const Sandbox sandbox;
  write_file("variables.tf",
             "variable \"dataset\" { default = \"d\" }\nlocals {\n  fields = { a = \"day\", b = \"began\" "
             "}\n  loop = local.loop\n}\n");
  write_file("main.tf", R"(resource "google_bigquery_table" "all" {
  for_each   = local.fields
  dataset_id = var.dataset
  table_id   = "t_${each.key}" # One each.
  labels     = local.loop
  schema     = jsonencode([{ name = "day", type = "DATE" }, { name = "began", type = "DATE" }])
  time_partitioning {
    type  = "DAY"
    field = each.value
  }
})");
  write_file("load.sql",
             "DELETE d.t_a WHERE day = CURRENT_DATE();\nDELETE d.t_b WHERE day = CURRENT_DATE();");
  REQUIRE(check(".").alarms() == "unbounded-delete");
  CHECK(check(".").findings()[0].place.starts_with("2:"));
  CHECK(run("init").status == 0);
  CHECK(check("load.sql").alarms() == "unbounded-delete");
}

TEST_CASE(
    "Terraform's scheduled queries and routines are judged, mended and suppressed where they are written") {
  const Sandbox sandbox;
  write_file("schema.sql", kSchema);
  const auto scheduled = [](const std::string& name, const std::string& time, const std::string& query) {
    return R"(resource "google_bigquery_data_transfer_config" ")" + name +
           "\" {\n  data_source_id = \"scheduled_query\"\n  schedule = \"every day " + time +
           "\"\n  params = {\n    query = " + query + "\n  }\n}\n";
  };
  write_file("main.tf",
             scheduled("a", "04:00", "<<-SQL\n  DELETE d.t WHERE CAST(day AS STRING) = '2026-03-01'\n  SQL"));
  CHECK(check(".").findings().at(0).place.starts_with("6:"));
  CHECK(check(". --fix").summary("fixed") == 1);
  CHECK(contains(read_file("main.tf"), "WHERE day = DATE '2026-03-01'\n"));

  write_file("purge.sql", "DELETE d.${table} WHERE id = 1");
  const std::string purge =
      scheduled("a", "04:00", R"(templatefile("${path.module}/purge.sql", { table = "t" }))");
  write_file("main.tf", purge);
  CHECK(check(".").alarms() == "unbounded-delete");
  write_file("main.tf", "# prunelint: ignore unbounded-delete\n" + purge);
  CHECK(check(".").findings().empty());

  write_file("main.tf",
             scheduled("a", "04:00", "\"INSERT d.t SELECT * FROM d.s WHERE day = @run_date\"") +
                 scheduled("b", "04:10", "\"INSERT d.u SELECT * FROM d.t WHERE day = @run_date\""));
  CHECK(check("main.tf").alarms() == "schedule-race");

  write_file("purge.sql", "LOWER(label)");
  write_file("main.tf",
             "resource \"google_bigquery_routine\" \"f\" {\n  routine_type = \"SCALAR_FUNCTION\"\n  "
             "definition_body = file(\"purge.sql\")\n}\n"
             "resource \"google_bigquery_routine\" \"p\" {\n  routine_type = \"PROCEDURE\"\n  "
             "definition_body = \"DELETE d.t WHERE id = 1;\"\n}\n");
  CHECK(check(".").alarms() == "unbounded-delete");
}

}  // namespace
}  // namespace prunelint::testing
