#include "frontends/overrule.h"

#include <algorithm>
#include <utility>

namespace prunelint {

void overrule(Read& read, Verdict verdict, const Evidence& why) {
  read = {std::move(read.table), read.role, read.name_span, read.layout, verdict, Cause::kNone, &why};
}

void doubt_sources(StatementFacts& facts) {
  for (Read& read : facts.reads) {
    read.rewrite.withhold_edits();
    read.accepted = Acceptance::kUnsure;
    read.drives_load = false;
  }
  facts.load.reset();
}

void give(Rewrite& rewrite, std::string advice, std::string snippet) {
  rewrite = {Safety::kManual, std::move(advice), {}, {}, {}, std::move(snippet)};
}

void add_condition(Rewrite& rewrite, std::string_view condition) {
  rewrite.condition.append(rewrite.condition.empty() ? "" : ", and ").append(condition);
  rewrite.safety = std::max(rewrite.safety, Safety::kUnsafe);
}

std::string_view as_written(const SourceMap& map, std::string_view part) {
  const std::optional<Location> place = map.locate(part);
  const std::string_view written = place ? place->file->slice(place->span) : part;
  return written.starts_with(part.substr(0, 1)) && written.ends_with(part.back()) ? written : part;
}

}  // namespace prunelint
