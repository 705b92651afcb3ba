#include "frontends/key_setting.h"

#include <string>

#include "text/ascii.h"

namespace prunelint {
namespace {

// An edit adds, drops or changes one letter.
bool is_within_edits(std::string_view a, std::string_view b, size_t edits) {
  while (!a.empty() && !b.empty() && a[0] == b[0]) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return a.size() + b.size() <= edits;
  return edits > 0 &&
         (is_within_edits(a.substr(1), b, edits - 1) || is_within_edits(a, b.substr(1), edits - 1) ||
          is_within_edits(a.substr(1), b.substr(1), edits - 1));
}

}  // namespace

bool resembles_unique_key(std::string_view name) {
  constexpr size_t kEditsOfASwap = 2;
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  return is_within_edits(letters, "uniquekey", kEditsOfASwap);
}

}  // namespace prunelint
