#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/regions.h"
#include "analysis/remedies/outline.h"
#include "analysis/state/script_state.h"

namespace prunelint {

// Where a statement stands in its script.
struct Placement {
  std::string_view script;
  std::string_view statement;
  // The first statement after the DECLAREs of the enclosing block; empty if none can be added.
  std::string_view declarations_end;
  std::vector<std::string>* names_taken = nullptr;
  bool is_generated = false;  // A framework wrote the statement.
  bool is_in_transaction = false;
  bool script_counts_rows =
      false;                  // `@@row_count` is read somewhere, and may not outlast the end of a block.
  std::string_view previous;  // This is the statement before, which has emptied the table `emptied`.
  bool is_incremental_model = false;
  const KnownTable* emptied = nullptr;
  bool is_last = false;  // No statement can read what it writes.
  const ScriptOutline* outline = nullptr;
  bool is_in_procedure = false;
  bool is_conditional = false;
  const Regions* regions = nullptr;

  // Whether the statement can become several without anything around it seeing a difference: a transaction, a
  // handler, `@@row_count`, or the callers of a procedure, which may have any of these.
  bool stands_free() const {
    return !is_in_transaction && !is_in_procedure && !script_counts_rows && !outline->has_handler();
  }

  // Gives an ending with which neither the script nor the table has any of the names, or nothing past a
  // limit.
  std::optional<std::string> free_suffix(const std::vector<std::string>& names, const Table& table) const;
};

}  // namespace prunelint
