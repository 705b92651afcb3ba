#pragma once

#include "analysis/rows/loaded.h"
#include "syntax/statement.h"

namespace prunelint {

// Runs the checks on a load's rows. Where it reads tables that a query has filled, it is bound anew with that
// query.
void check_rows(const LoadedRows& loaded, const ast::Statement& statement, bool lists_columns,
                StatementFacts& facts);

}  // namespace prunelint
