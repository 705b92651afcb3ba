// Reads facts about tables from DDL.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "catalog/table.h"
#include "syntax/statement.h"
#include "text/source_map.h"

namespace prunelint {

Table table_from(const ast::CreateTable& statement, const std::shared_ptr<const SourceMap>& map);

void apply_alteration(const ast::AlterTable& statement, Table& table);

// Returns the permanent tables, views and procedures that a script creates, as they stand at its end.
std::vector<TablePtr> declared_tables(std::string_view script, const std::shared_ptr<const SourceMap>& map);

// Parses a bare PARTITION BY expression or `none`, and returns nothing for any other text.
std::optional<Partitioning> parse_partitioning(std::string_view expression);

// Reads the value of `partition_expiration_days`, in whole days.
std::optional<Micros> retention_of(std::string_view days);

}  // namespace prunelint
