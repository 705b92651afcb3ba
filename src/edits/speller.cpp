#include "edits/speller.h"
#include "edits/probe_script.h"

#include <algorithm>

namespace prunelint {

void Spelled::withhold_edits() {
  safety = Safety::kManual;
  edits.clear();
  new_files.clear();
}

void Spelled::withhold_edits(std::string reason) {
  withhold_edits();
  obstacle = std::move(reason);
}

void Spelled::grade() {
  if (edits.empty()) withhold_edits();
  if (!edits.empty()) safety = condition.empty() ? Safety::kSafe : Safety::kUnsafe;
}

void Spelled::add_condition(std::string_view text) {
  if (condition.find(text) == std::string::npos)
    condition.append(condition.empty() ? "" : ", and ").append(text);
}

Runnable Speller::probe_in_own_terms(const std::string& sql, const FixContext& /*occasion*/) const {
  return without_placeholders(sql);
}

std::string line_break_at(std::string_view at, std::string_view text) {
  constexpr size_t kLongestLine = 1'000;
  const size_t offset = span_in(at, text).begin;
  const std::string_view before = text.substr(0, offset).substr(offset - std::min(offset, kLongestLine));
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const std::string_view nearby = text.substr(offset - before.size(), 2 * kLongestLine);
  return std::string(nearby.find("\r\n") != std::string_view::npos ? "\r\n" : "\n")
      .append(line.substr(0, line.find_first_not_of(" \t")));
}

}  // namespace prunelint
