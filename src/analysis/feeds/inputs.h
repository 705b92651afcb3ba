// What a statement's sources are, as far as loads care.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/names/context.h"

namespace prunelint {

struct Inputs {
  std::vector<std::string> tables;  // whose rows reach the statement, through staging tables too
  std::vector<std::string> watermarked_tables;
  std::vector<TimeFilter> filters;  // of this statement
  std::vector<std::shared_ptr<const Anchor>> watermarks;
  bool windowed = false;

  bool reads_rows_of(std::string_view key) const;
  bool reads(std::string_view key) const;
};

// `target` is the scan to leave out, if any.
Inputs inputs_of(Context& context, const Relation* target);

}  // namespace prunelint
