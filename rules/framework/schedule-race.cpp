#include "catalog/table_name.h"
#include "rules/checks.h"

namespace prunelint::rules {
namespace {

std::string timing_of(const Race& race) {
  if (!race.gap) return "at a time that cannot be told from their schedules";
  if (*race.gap == 0) return "at the same time, 0 minutes apart";
  std::string earlier = formatted("{} earlier", describe_wait(*race.gap));
  if (!race.lead || *race.lead >= *race.gap) return earlier;
  return formatted("{} later, so it gets the rows of {}", describe_wait(*race.lead), earlier);
}

}  // namespace

void schedule_race(const Check& check) {
  if (!check.facts.race) return;
  const Race& race = *check.facts.race;
  const Read& read = check.facts.reads[0];
  std::string message = formatted("`{}` reads `{}`, which the scheduled query `{}` writes {}",
                                  check.facts.schedule->name, read.table, race.writer->name, timing_of(race));
  std::string refs = formatted("`${{ref(\"{}\")}}`", last_part(read.table));
  for (const std::string& other : race.other_tables)
    refs += formatted(", `${{ref(\"{}\")}}`", last_part(other));
  if (!race.other_tables.empty())
    message += formatted("; it also depends on {} by the clock alone",
                         counted(race.other_tables.size(), "other table"));
  Draft& draft = check.drafts.emplace_back(
      Draft{Severity::kWarning, read.name_span, std::move(message), "only the clock puts this after its writer",
            "when the writer is slow or fails, this runs on old rows and still succeeds", &read});
  draft.declaration = {race.writer->place, formatted("writes it, {}", race.writer->text)};
  draft.rewrite = {
      Safety::kManual,
      formatted("make them actions of one Dataform workflow, and read {} in place of the offset", refs)};
}

}  // namespace prunelint::rules
