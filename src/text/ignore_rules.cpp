#include "text/glob.h"

#include <utility>

namespace prunelint {

void IgnoreRules::add(std::string_view pattern) {
  while ((pattern.ends_with(' ') && !pattern.ends_with("\\ ")) || pattern.ends_with('\r'))
    pattern.remove_suffix(1);
  if (pattern.empty() || pattern.starts_with('#')) return;
  Rule rule;
  rule.keeps = pattern.starts_with('!');
  if (rule.keeps) pattern.remove_prefix(1);
  rule.folders_only = pattern.ends_with('/');
  if (rule.folders_only) pattern.remove_suffix(1);
  rule.anchored = pattern.find('/') != std::string_view::npos;
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  rule.glob = pattern;
  // A path can match only if it has each plain part of the pattern, so one of them serves as its key.
  std::string_view key;
  for (const std::string_view part : segments_of(pattern)) {
    const auto load = [this](std::string_view each) { return by_part_[std::string(each)].size(); };
    if (part.find_first_of("*?[\\") == std::string_view::npos && (key.empty() || load(part) <= load(key)))
      key = part;
  }
  by_part_[std::string(key)].push_back(rules_.size());
  rules_.push_back(std::move(rule));
}

void IgnoreRules::add_lines(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    add(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

std::optional<bool> IgnoreRules::verdict(std::string_view relative_path, bool is_folder) const {
  const std::string_view name = relative_path.substr(relative_path.rfind('/') + 1);
  std::vector<std::string_view> keys = segments_of(relative_path);
  keys.emplace_back();
  std::optional<size_t> last;
  for (const std::string_view key : keys) {
    const auto listed = by_part_.find(key);
    if (listed == by_part_.end()) continue;
    for (const size_t index : listed->second) {
      const Rule& rule = rules_[index];
      if (index > last && (is_folder || !rule.folders_only) &&
          matches_glob(rule.glob, rule.anchored ? relative_path : name))
        last = index;
    }
  }
  return last ? std::optional(!rules_[*last].keeps) : std::nullopt;
}

bool IgnoreRules::hides(std::string_view relative_path) const {
  if (rules_.empty()) return false;
  for (size_t slash = relative_path.find('/'); slash != std::string_view::npos;
       slash = relative_path.find('/', slash + 1)) {
    if (verdict(relative_path.substr(0, slash), true) == true) return true;
  }
  return verdict(relative_path, false) == true;
}

}  // namespace prunelint
