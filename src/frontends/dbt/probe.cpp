#include "frontends/dbt/probe.h"

#include <algorithm>

#include "catalog/view.h"
#include "edits/probe_script.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/tables.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

constexpr size_t kLongestProbe = size_t{1} << 20;

class ReferenceWriter {
 public:
  ReferenceWriter(const Build& build, const FixContext& occasion) : project_(build.project) {
    const Identity& own = identity_of(project_, build.model);
    names_.emplace_back(build.rendering.relation.sql(), own.table->reference);
    for (const Read& read : occasion.statement.reads) {
      if (read.layout) names_.emplace_back(formatted("`{}`", read.table), read.layout->reference);
    }
    std::erase_if(names_, [](const auto& name) { return name.second.empty(); });
  }

  // Returns false if the SQL has a part that only a run knows, or that dbt would take for Jinja.
  bool write(std::string_view sql, const References& references) {
    for (size_t at = sql.find_first_of("`{"); at != std::string_view::npos; at = sql.find_first_of("`{")) {
      text.append(sql.substr(0, at));
      sql.remove_prefix(at);
      if (sql.starts_with("{{") || sql.starts_with("{%") || sql.starts_with("{#") ||
          text.size() > kLongestProbe)
        return false;
      const auto own =
          std::ranges::find_if(names_, [sql](const auto& name) { return sql.starts_with(name.first); });
      const auto input = std::ranges::find_if(
          references, [sql](const auto& each) { return sql.starts_with(each.second->relation.sql()); });
      if (input != references.end()) {
        if (!write_input(*input->second)) return false;
        sql.remove_prefix(input->second->relation.sql().size());
      } else {
        text.append(own != names_.end() ? own->second : sql.substr(0, 1));
        sql.remove_prefix(own != names_.end() ? own->first.size() : 1);
      }
    }
    text.append(sql);
    return true;
  }

  std::string text;

 private:
  // `ref()` of an ephemeral model renders that model, with whatever it sends by `run_query`.
  bool write_input(const Identity& input) {
    if (!may_be_ephemeral(project_, input)) {
      text.append(input.table->reference);
      return !input.table->reference.empty();
    }
    const Definition& definition = definition_of(project_, input);
    if (!definition.query || std::ranges::count(open_, &input) > 0) return false;
    open_.push_back(&input);
    const bool is_written = write("(" + bare_sql(definition.query->text()) + ")", definition.references);
    open_.pop_back();
    return is_written;
  }

  const Project& project_;
  std::vector<std::pair<std::string, std::string>> names_;
  std::vector<const Identity*> open_;
};

}  // namespace

Runnable with_references(const Build& build, std::string_view sql, const FixContext& occasion) {
  ReferenceWriter writer(build, occasion);
  if (!writer.write(sql, build.rendering.references)) return {.obstacle = std::string(kOnlyARunKnows)};
  return {std::move(writer.text), {}, true};
}

}  // namespace prunelint::dbt
