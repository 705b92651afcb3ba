// What Airflow's DAGs and operators say about a query.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/options.h"
#include "frontends/hosts/python_values.h"
#include "frontends/schedules/configs.h"

namespace prunelint::hosts {

// The schedule of the module's one `DAG(...)` or `@dag(...)`, if it is a literal.
std::shared_ptr<const Schedule> dag_schedule(const PythonModule& module, const SourcePtr& file);

// The holes in the SQL that Airflow fills with the date of the run, or with one at a fixed distance from it.
std::vector<std::string> run_dates_in(std::string_view sql);

// Where an operator writes the result of this query, if it names a table.
std::optional<schedules::Query> destination_of(const PythonModule& module, const Value& sql);

}  // namespace prunelint::hosts
