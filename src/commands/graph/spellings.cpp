#include "commands/graph/spellings.h"

#include <algorithm>
#include <set>

#include "catalog/table_name.h"

namespace prunelint::graph {
namespace {

// A templated project may be any project. A templated dataset may not: it often tells staging from live.
std::string_view known_part(std::string_view name) {
  const std::string_view rest = without_first_part(name);
  const bool has_templated_project =
      !without_first_part(rest).empty() &&
      name.substr(0, name.size() - rest.size()).find('{') != std::string_view::npos;
  return has_templated_project ? rest : name;
}

bool says_more(std::string_view name, std::string_view other) {
  if (!same_table(known_part(name), known_part(other))) return false;
  return std::pair(known_part(name).size(), name.size()) > std::pair(known_part(other).size(), other.size());
}

}  // namespace

std::map<std::string, std::string> full_spellings(const std::vector<Flow>& flows) {
  std::map<std::string_view, std::set<std::string_view>> by_last_part;
  for (const Flow& flow : flows) {
    by_last_part[last_part(flow.to)].insert(flow.to);
    if (!flow.from.empty()) by_last_part[last_part(flow.from)].insert(flow.from);
  }
  std::map<std::string, std::string> spellings;
  for (const auto& [last, namesakes] : by_last_part) {
    std::vector<std::string_view> fullest;
    std::ranges::copy_if(namesakes, std::back_inserter(fullest), [&all = namesakes](std::string_view name) {
      return std::ranges::none_of(all, [name](std::string_view other) { return says_more(other, name); });
    });
    for (const std::string_view name : namesakes) {
      const auto extends = [name](std::string_view other) { return says_more(other, name); };
      spellings[std::string(name)] =
          std::ranges::count_if(fullest, extends) == 1 ? *std::ranges::find_if(fullest, extends) : name;
    }
  }
  return spellings;
}

}  // namespace prunelint::graph
