#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/state/variables.h"

namespace prunelint {

// What the whole of a script does, later statements included. The script is read for this only when an edit
// asks.
class ScriptOutline {
 public:
  explicit ScriptOutline(std::string_view script) : script_(script) {}

  bool has_handler() const { return read().has_handler; }
  // Whether it calls a procedure, runs dynamic SQL or has a statement that is not understood.
  bool runs_unseen_code() const { return read().runs_unseen_code; }
  // How many statements change the table's rows or columns, rebuild it or drop it.
  size_t count_writers(std::string_view table) const;
  // Whether an UPDATE statement sets the column.
  bool updates(std::string_view table, std::string_view column) const;
  // How many statements name a temporary table, other than to fill it or to drop it.
  size_t count_readers(std::string_view table) const;
  // It is empty if the part lies in none.
  std::string_view statement_around(std::string_view part) const;

 private:
  struct Contents {
    std::vector<std::string_view> statements;
    std::unordered_map<std::string, std::vector<std::string>>
        written;  // Each key is listed under its last part.
    NameMap<size_t> readers;
    std::unordered_map<std::string, std::vector<std::string>>
        updated;  // The tables in which each column is set.
    bool has_handler = false;
    bool runs_unseen_code = false;
  };

  const Contents& read() const;

  std::string_view script_;
  mutable std::optional<Contents> contents_;
  mutable std::optional<bool> may_hold_update_;
};

}  // namespace prunelint
