#include "text/suggest.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "text/ascii.h"

namespace prunelint {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (to_lower(letter) == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest(std::string_view word, std::span<const std::string_view> choices) {
  constexpr size_t kLongestWord = 100;
  word = word.substr(0, kLongestWord);
  return *std::ranges::min_element(choices, {}, [word](std::string_view choice) {
    // A word that was only cut short is nearer than its length suggests.
    return choice.starts_with(word) ? 0 : edit_distance(word, choice);
  });
}

}  // namespace prunelint
