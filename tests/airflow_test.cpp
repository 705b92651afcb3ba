// The dates that Airflow gives a run.
#include <doctest/doctest.h>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

std::string alarms_of_append(const std::string& schedule, const std::string& filter) {
  write_file("schema.sql", kSchema);
  write_file("dag.py", "from google.cloud import bigquery\ndag = DAG('rides', schedule='" + schedule +
                           "')\nBigQueryOperator(sql=\"INSERT d.t SELECT id, day FROM d.s WHERE " + filter +
                           "\")\n");
  return check("dag.py --catalog schema.sql").alarms();
}

TEST_CASE("a window on Airflow's run date moves with the schedule") {
  const Sandbox sandbox;
  for (const char* filter :
       {"day BETWEEN DATE_SUB('{{ ds }}', INTERVAL 3 DAY) AND '{{ ds }}'",
        "day BETWEEN DATE('{{ ds }}') - 1 AND DATE('{{ ds }}')", "day >= DATE '{{ logical_date | ds }}' - 3",
        "day BETWEEN DATE_SUB('{{ ds }}', INTERVAL 1 DAY) AND '{{ ds }}'"}) {
    CHECK_MESSAGE(alarms_of_append("@daily", filter) == "overlapping-append", filter);
    CHECK_MESSAGE(alarms_of_append("@weekly", filter) == "nothing", filter);
  }
  for (const char* filter : {"day = '{{ ds }}'", "day = DATE('{{ ds }}') - 3",
                             "day > DATE('{{ ds }}') - 1 AND day <= DATE('{{ ds }}')",
                             "day >= DATE('{{ ds }}') - 1 AND day < DATE('{{ ds }}')",
                             "day >= DATE_SUB('{{ ds }}', INTERVAL 1 DAY) AND day < '{{ ds }}'",
                             "day >= DATE('{{ params.start }}') - 3"})
    CHECK_MESSAGE(alarms_of_append("@daily", filter) == "nothing", filter);
}

}  // namespace
}  // namespace prunelint::testing
