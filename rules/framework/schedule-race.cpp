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

void schedule_race(const ProjectCheck& check) {
  for (const Race& race : check.races) {
    std::string message = formatted("`{}` reads `{}`, which the scheduled query `{}` writes {}",
                                    race.reader->name, race.table, race.writer->name, timing_of(race));
    std::string refs = formatted("`${{ref(\"{}\")}}`", last_part(race.table));
    for (const std::string& other : race.other_tables)
      refs += formatted(", `${{ref(\"{}\")}}`", last_part(other));
    if (!race.other_tables.empty())
      message += formatted("; it also depends on {} by the clock alone",
                           counted(race.other_tables.size(), "other table"));
    check.findings.push_back(
        {.message = std::move(message),
         .primary = {race.place, "only the clock puts this after its writer"},
         .consequence = "when the writer is slow or fails, this runs on old rows and still succeeds",
         .related = {{race.writer->place, formatted("writes it, {}", race.writer->text)}},
         .table = race.table,
         .role = Role::kSource,
         .fix =
             Fix{{Safety::kManual,
                  formatted("make them actions of one Dataform workflow, and read {} in place of the offset",
                            refs)}},
         .schedule = race.reader,
         .scope = race.scope});
  }
}

}  // namespace prunelint::rules
