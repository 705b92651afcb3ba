// What Airflow's DAGs and operators say about a query.
#pragma once

#include <memory>
#include <optional>

#include "analysis/facts/options.h"
#include "frontends/hosts/python_values.h"
#include "frontends/schedules/configs.h"

namespace prunelint::hosts {

// The schedule of the module's one DAG, if it is a literal.
std::shared_ptr<const Schedule> dag_schedule(const PythonModule& module, const SourcePtr& file);

// Where an operator writes the result of this query, if it names a table.
std::optional<schedules::Query> destination_of(const PythonModule& module, const Value& sql);

}  // namespace prunelint::hosts
