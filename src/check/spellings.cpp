#include <algorithm>
#include <set>

#include "catalog/table_name.h"
#include "check/flows.h"

namespace prunelint {
namespace {

// `events_*` for `events_20*` and for `events_20260301`; any other name as it is.
std::string wildcard_of(std::string_view name) {
  const bool is_wildcard = name.ends_with('*');
  const std::string_view bare = name.substr(0, name.size() - (is_wildcard ? 1 : 0));
  const size_t stem = bare.find_last_not_of("0123456789") + 1;
  const bool is_shard = bare.size() - stem >= 6 && period_of(bare.substr(stem));
  return is_wildcard || is_shard ? std::string(bare.substr(0, stem)) + "*" : std::string(name);
}

class NameJoiner {
 public:
  explicit NameJoiner(const std::vector<Flow>& flows) {
    for (const Flow& flow : flows) {
      for (const std::string& name : {flow.from, flow.to}) {
        if (!name.empty()) spellings_[name] = name;
        if (name.ends_with('*')) wildcards_.emplace(last_part(wildcard_of(name)));
      }
      // A table that is filled from nothing but its namesake is a copy in another project.
      if (flow.read != nullptr && flow.statement->reads.size() == 2 && !flow.read->is_slight)
        apart_.emplace(flow.from, flow.to);
    }
  }

  std::map<std::string, std::string> spell() {
    // A name can be extended only by those that end in it.
    std::map<std::string, std::set<std::string>, std::less<>> by_ending;
    for (auto& [written, name] : spellings_) {
      if (const std::string wildcard = wildcard_of(name); wildcards_.contains(last_part(wildcard)))
        name = wildcard;
      for (auto rest = without_templated_project(name); !rest.empty(); rest = without_first_part(rest))
        by_ending[std::string(rest)].insert(name);
    }
    const auto extensions = [&](const std::string& name) {
      std::vector<std::string> longer;
      std::ranges::copy_if(by_ending[std::string(without_templated_project(name))],
                           std::back_inserter(longer),
                           [&](const std::string& other) { return says_more(other, name); });
      return longer;
    };
    for (auto& [written, name] : spellings_) {
      std::vector<std::string> fullest = extensions(name);
      std::erase_if(fullest, [&](const std::string& other) { return !extensions(other).empty(); });
      if (fullest.size() == 1) name = fullest[0];
    }
    return std::move(spellings_);
  }

 private:
  bool says_more(const std::string& name, const std::string& other) const {
    return same_table(without_templated_project(name), without_templated_project(other)) &&
           std::pair(without_templated_project(name).size(), name.size()) >
               std::pair(without_templated_project(other).size(), other.size()) &&
           !apart_.contains({name, other}) && !apart_.contains({other, name});
  }

  std::map<std::string, std::string> spellings_;
  std::set<std::string, std::less<>> wildcards_;
  std::set<std::pair<std::string, std::string>> apart_;
};

}  // namespace

std::map<std::string, std::string> full_spellings(const std::vector<Flow>& flows) {
  return NameJoiner(flows).spell();
}

}  // namespace prunelint
