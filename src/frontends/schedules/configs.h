// The scheduled queries in an export of transfer configs.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/options.h"
#include "frontends/table.h"
#include "frontends/unit.h"
#include "text/derived_text.h"
#include "text/files.h"

namespace prunelint::schedules {

struct Query {
  std::shared_ptr<const Schedule> schedule;
  DerivedText sql;
  std::string_view written;  // the JSON string that holds it

  // Of a SELECT that has a destination.
  std::string dataset;
  std::string table_template;
  std::string disposition;
  std::string partition_field;
  std::string_view destination_at;
};

struct Export {
  SourcePtr file;
  std::vector<Query> queries;
  std::vector<std::string> errors;  // of records that cannot be read
  std::vector<std::string> warnings;
};

// By the start of the file. False for one that cannot be read.
bool is_export(const Files& files, const std::string& path, bool is_named);

// Other kinds of transfer are left out.
Export read_export(SourcePtr file, Micros now);

// One script for each query of an export. A SELECT with a destination becomes the statement that has the same
// effect.
FileUnits read_units(const SourcePtr& file, const Surroundings& around);

// Gives the unit's last SELECT the query's destination, if there is one, and lists the tables that it then
// makes.
void add_writes(const Query& query, Unit& unit, std::vector<TablePtr>& declared);

}  // namespace prunelint::schedules
