#include "text/glob.h"

#include <algorithm>
#include <cstddef>
#include <span>

namespace prunelint {
namespace {

constexpr size_t kNone = std::string_view::npos;

// The length of the pattern's first element if it matches `c`, else 0.
size_t match_character(std::string_view pattern, char c) {
  if (pattern[0] == '?') return 1;
  if (pattern[0] == '\\' && pattern.size() > 1) return pattern[1] == c ? 2 : 0;
  const bool negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const size_t first = negated ? 2 : 1;
  const size_t close = pattern[0] == '[' ? pattern.find(']', first + 1) : kNone;
  if (close == kNone) return pattern[0] == c ? 1 : 0;
  bool listed = false;
  for (size_t i = first; i < close; ++i) {
    const bool range = i + 2 < close && pattern[i + 1] == '-';
    listed = listed || (c >= pattern[i] && c <= pattern[range ? i + 2 : i]);
    if (range) i += 2;
  }
  return listed != negated ? close + 1 : 0;
}

// Wildcard matching that backtracks to the latest star only, which keeps it polynomial.
template <typename Sequence, typename Match>
bool match_with_stars(Sequence pattern, Sequence input, typename Sequence::value_type star, Match match) {
  size_t at = 0;
  size_t after_star = kNone;
  size_t star_start = 0;
  for (size_t i = 0; i < input.size();) {
    if (at < pattern.size() && pattern[at] == star) {
      after_star = ++at;
      star_start = i;
    } else if (const size_t used = at < pattern.size() ? match(at, input[i]) : 0; used != 0) {
      at += used;
      ++i;
    } else if (after_star != kNone) {
      at = after_star;
      i = ++star_start;
    } else {
      return false;
    }
  }
  while (at < pattern.size() && pattern[at] == star) ++at;
  return at == pattern.size();
}

bool matches_segment(std::string_view pattern, std::string_view name) {
  return match_with_stars(pattern, name, '*',
                          [pattern](size_t at, char c) { return match_character(pattern.substr(at), c); });
}

}  // namespace

std::vector<std::string_view> segments_of(std::string_view path) {
  std::vector<std::string_view> result;
  for (size_t slash = path.find('/'); slash != kNone; slash = path.find('/')) {
    result.push_back(path.substr(0, slash));
    path.remove_prefix(slash + 1);
  }
  result.push_back(path);
  return result;
}

bool matches_glob(std::string_view pattern, std::string_view path) {
  if (pattern.find('/') == kNone && path.find('/') == kNone) return matches_segment(pattern, path);
  std::vector<std::string_view> wanted = segments_of(pattern);
  // `folder/**` means what is inside the folder, not the folder itself.
  if (wanted.back() == "**") wanted.emplace_back("*");
  const std::vector<std::string_view> given = segments_of(path);
  return match_with_stars<std::span<const std::string_view>>(
      wanted, given, "**", [&wanted](size_t at, std::string_view name) -> size_t {
        return matches_segment(wanted[at], name) ? 1 : 0;
      });
}

bool is_glob(std::string_view pattern) {
  return std::ranges::any_of(pattern, [](char c) { return c == '*' || c == '?' || c == '['; });
}

}  // namespace prunelint
