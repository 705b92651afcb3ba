#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

// Matches as git does: `*`, `?` and `[a-z]` stay inside one path segment, and `**` spans any number.
bool matches_glob(std::string_view pattern, std::string_view path);

bool is_glob(std::string_view pattern);

std::vector<std::string_view> segments_of(std::string_view path);

// Patterns in the syntax of .gitignore, which `exclude` shares.
class IgnoreRules {
 public:
  void add(std::string_view pattern);
  void add_lines(std::string_view text);
  bool empty() const { return rules_.empty(); }

  // Whether the last pattern that matches ignores the path; empty if none matches.
  std::optional<bool> verdict(std::string_view relative_path, bool is_folder) const;

  // Whether the file, or a folder above it, is ignored.
  bool hides(std::string_view relative_path) const;

 private:
  struct Rule {
    std::string glob;
    bool keeps = false;
    bool folders_only = false;
    bool anchored = false;
  };

  std::vector<Rule> rules_;
  std::map<std::string, std::vector<size_t>, std::less<>>
      by_part_;  // The empty key has those with no plain part.
};

}  // namespace prunelint
