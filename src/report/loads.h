// What `prunelint loads` prints, and an editor shows on hover.
#pragma once

#include <ostream>

#include "check/load_list.h"
#include "report/style.h"

namespace prunelint {

// A table's name without the parts that only a run knows, such as `{{target.schema}}`.
std::string_view known_part_of(std::string_view table);

// How it writes and what it reads, and then each verdict as a sentence.
void write_load_details(std::ostream& out, const ExplainedLoad& load, const Style& style);
// One line for each load, or else the details of each.
void write_loads_text(std::ostream& out, const std::vector<ListedLoad>& loads, const Results& results,
                      const Style& style, bool in_full);
void write_loads_json(std::ostream& out, const std::vector<ListedLoad>& loads, const Results& results);

}  // namespace prunelint
