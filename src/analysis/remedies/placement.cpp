#include "analysis/remedies/placement.h"

#include <algorithm>

#include "text/format.h"

namespace prunelint {

std::optional<std::string> Placement::free_suffix(const std::vector<std::string>& names,
                                                  const Table& table) const {
  // Each new name costs a pass over the script.
  constexpr size_t kMostNames = 100;
  if (names_taken->size() == kMostNames) return std::nullopt;
  const std::string text = lower_case(script);
  for (size_t number = 1; number <= kMostNames; ++number) {
    std::string suffix = number == 1 ? "" : formatted("_{}", number);
    const auto is_used = [&](const std::string& name) {
      return text.find(name + suffix) != std::string::npos || table.column(name + suffix) != nullptr;
    };
    if (std::ranges::count(*names_taken, names[0] + suffix) > 0 || std::ranges::any_of(names, is_used))
      continue;
    names_taken->push_back(names[0] + suffix);
    return suffix;
  }
  return std::nullopt;
}

}  // namespace prunelint
