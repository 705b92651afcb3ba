#include "support/cases.h"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;

void read_cases(const fs::path& path, std::vector<Case>& cases) {
  const std::set<std::string> known = {"catalog", "config", "flags", "expect", "note",  "no note",
                                       "verdict", "window", "says",  "avoids", "fix",   "fixed",
                                       "at",      "kept",   "probe", "load",   "reason"};
  std::string schema;
  std::map<std::string, std::string> shared_files;
  Case* current = nullptr;
  std::string* text = &schema;
  for (const std::string& line : split(read_file(path), '\n')) {
    const size_t colon = line.find(": ");
    const bool is_directive = line.starts_with("-- ") && colon < 12 && line[3] >= 'a';
    const std::string key = is_directive ? line.substr(3, colon - 3) : "";
    if (key == "case") {
      current = &cases.emplace_back(
          Case{path.stem().string() + "/" + line.substr(colon + 2), schema, {}, {}, shared_files});
      text = &current->sql;
    } else if (key == "file") {
      text = &((current != nullptr ? current->files : shared_files)[line.substr(colon + 2)] = "");
    } else if (current != nullptr && known.contains(key)) {
      current->directives[key].push_back(line.substr(colon + 2));
    } else if (current != nullptr && is_directive) {
      throw std::runtime_error(current->name + ": unknown directive " + key);
    } else {
      *text += line + "\n";
    }
  }
}

}  // namespace

const Strings& Case::all(const std::string& directive) const {
  static const Strings kNone;
  const auto found = directives.find(directive);
  return found == directives.end() ? kNone : found->second;
}

std::string Case::prepare(const std::string& text) const {
  std::string config;
  for (const std::string& line : all("config")) config += line + "\n";
  write_file("prunelint.toml", config);
  write_file("schema.sql", all("catalog").empty() ? schema : "-- It declares no table.");
  write_file("case.sql", text);
  return " case.sql --catalog schema.sql --format json --now 2026-06-15T10:00:00Z ";
}

std::vector<Case> cases_in(const std::string& folder) {
  const std::set<fs::path> paths(fs::directory_iterator(PRUNELINT_ROOT "/corpus/" + folder), {});
  std::vector<Case> cases;
  for (const fs::path& path : paths) read_cases(path, cases);
  return cases;
}

const std::vector<Case>& corpus_cases() {
  static const std::vector<Case> kCases = cases_in("cases");
  return kCases;
}

}  // namespace prunelint::testing
