// How much of a table with known sizes a read takes: which columns, and which partitions.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace prunelint {

struct UsedColumns {
  std::vector<std::string> names;
  bool all = false;
  bool maybe_more = false;   // something that is not understood may use others
  bool maybe_parts = false;  // only some fields of a column may be used
};

// The partitions in a window, as shares of the table's bytes.
struct Coverage {
  double least = 0;
  double most = 1;
  // Where they lie in its history, from 0 for the oldest to 1 for the newest; `count` is 0 if that is not
  // known.
  double from = 0;
  double to = 1;
  long long count = 0;
  bool is_whole_partitions = false;
  std::optional<double>
      guess;  // It is set where the table's partitions, or the window's length, are not known.

  double likely() const { return guess.value_or(most); }
};

struct Usage {
  UsedColumns columns;
  std::optional<Coverage> bounded;  // by the statement's own conditions
  std::optional<Coverage> needed;   // by those, or by its source's window
  std::optional<Coverage> recent;   // by the lookback of an incremental load
  std::optional<double> long_term;  // the share that is old enough for long-term storage
  bool is_rewritten = false;        // rows of it are updated or deleted
  bool is_plain_delete = false;     // with no other table and no subquery
};

}  // namespace prunelint
