// A Terraform folder as one project.
#include <doctest/doctest.h>
#include <algorithm>

#include "support/sandbox.h"
#include "text/format.h"

namespace prunelint::testing {
namespace {

constexpr const char* kDeclaredTable = R"(resource google_bigquery_table t {
  dataset_id = "d"
  table_id = "t"
  time_partitioning {
    type = "DAY"
    field = "day"
  }
}
)";

std::string transfer_config(const std::string& query) {
  return "resource \"google_bigquery_data_transfer_config\" \"q\" {\n  data_source_id = \"scheduled_query\"\n"
         "  params = { query = " +
         query + " }\n}\n";
}

TEST_CASE("a changed file of a Terraform folder brings in what it affects") {
  const Sandbox sandbox;
  write_file(".git/HEAD", "");
  write_file("infra/tables.tf", kDeclaredTable);
  write_file("infra/variables.tf", "variable \"days\" {\n  default = 30\n}\n");
  write_file("infra/main.tf", transfer_config(R"(templatefile("sql/load.tpl.sql", { days = var.days }))"));
  write_file(
      "infra/sql/load.tpl.sql",
      "MERGE d.t t USING (SELECT * FROM d.s WHERE day >= CURRENT_DATE() - ${days}) s\n"
      "ON t.id = s.id AND t.day = s.day AND t.day >= CURRENT_DATE() - 7 WHEN NOT MATCHED THEN INSERT ROW");
  write_file("prunelint.toml", "");
  for (const char* named : {".", "infra/variables.tf", "infra/sql/load.tpl.sql"})
    CHECK_MESSAGE(check(named).alarms() == "bound-narrower-than-source", named);
  write_file("infra/prod.tfvars", "days = 3\n");
  CHECK(check("infra/prod.tfvars").alarms() == "nothing");
  write_file("infra/prod.tfvars", "");
  write_file("infra/terraform.tfvars", "days = 7\n");
  CHECK(check("infra/terraform.tfvars").alarms() == "nothing");
  write_file("infra/late.auto.tfvars", "days = 9\n");
  CHECK(check("infra/terraform.tfvars").alarms() == "bound-narrower-than-source");
  write_file("infra/later.auto.tfvars.json", "{\n  \"zone\": \"EU\",\n  \"days\": 5\n}\n");
  CHECK(check("infra/terraform.tfvars").alarms() == "nothing");
}

TEST_CASE("DML in Terraform is judged or counted") {
  const Sandbox sandbox;
  const auto check_with = [](const std::string& more) {
    write_file("main.tf", kDeclaredTable + more);
    return check(".");
  };
  const std::string purge = R"("DELETE FROM d.t WHERE id = 1 AND note = \u0027x\u0027")";
  CHECK(check_with("resource \"google_bigquery_job\" \"j\" {\n  query {\n    query = " + purge + "\n  }\n}\n")
            .alarms() == "unbounded-delete");
  CHECK(check_with("module \"m\" {\n  source = "
                   "\"terraform-google-modules/bigquery/google//modules/scheduled_queries\"\n"
                   "  queries = [{ name = \"q\", data_source_id = \"scheduled_query\", params = { query = " +
                   purge + " } }]\n}\n")
            .alarms() == "unbounded-delete");
  CHECK(check_with("module \"m\" {\n  source = \"./ours\"\n  sql = " + purge + "\n}\n")
            .summary("not_analyzed") == 1);
  CHECK(check_with("locals {\n  sql = " + purge + "\n}\n" + transfer_config("local.sql"))
            .summary("not_analyzed") == 0);

  std::string with_returns = kDeclaredTable + transfer_config(purge);
  std::ranges::replace(with_returns, '\n', '\r');
  write_file("main.tf", with_returns);
  CHECK(check(".").alarms() == "unbounded-delete");
}

TEST_CASE("many tables in one map are far from any limit, and a text that doubles is not") {
  const Sandbox sandbox;
  std::string tables;
  for (int index = 0; index < 200; ++index)
    tables += formatted("t{} = {{ columns = local.columns }}\n", index);
  write_file(
      "main.tf",
      "locals {\ncolumns = [" + repeated(R"({ name = "c", type = "STRING" },)", 30) + "]\ntables = {\n" +
          tables +
          "}\n}\nresource \"google_bigquery_table\" \"all\" {\nfor_each = local.tables\ndataset_id = \"d\"\n"
          "table_id = each.key\nschema = jsonencode(local.tables[each.key].columns)\n}\n");
  CHECK(check(".").findings().empty());
  std::string doubling = "locals {\na0 = \"SELECT 1;\"\n";
  for (int index = 1; index < 40; ++index)
    doubling += formatted("a{0} = \"${{local.a{1}}}${{local.a{1}}}\"\n", index, index - 1);
  write_file("main.tf", doubling + "}\n" + transfer_config("local.a39"));
  CHECK(contains(check(".").out, "past the limit"));
}

}  // namespace
}  // namespace prunelint::testing
