#include "catalog/table_name.h"
#include "rules/checks.h"

namespace prunelint::rules {
namespace {

std::string timing_of(const Race& race) {
  if (!race.gap) return "at a time that cannot be told from their schedules";
  if (*race.gap == 0) return "at the same time, 0 minutes apart";
  std::string earlier = formatted("{} earlier", describe_wait(*race.gap));
  if (!race.is_in_wrong_order()) return earlier;
  return formatted("{} later, so it gets the rows of {}", describe_wait(*race.lead), earlier);
}

}  // namespace

bool Race::is_slight() const {
  constexpr Micros kShortStaleness = kDay / 4;
  constexpr Micros kSafeLead = kDay / 12;
  return !gap || writer->period.value_or(kDay) <= kShortStaleness ||
         (is_in_wrong_order() ? *lead : *gap) >= kSafeLead;
}

void schedule_race(const ProjectCheck& check) {
  for (const Race& race : check.races) {
    std::string message = formatted("`{}` reads `{}`, which the scheduled query `{}` writes {}",
                                    race.reader->name, race.table, race.writer->name, timing_of(race));
    std::string refs = formatted("`${{ref(\"{}\")}}`", last_part(race.table));
    for (const std::string& other : race.other_tables)
      refs += formatted(", `${{ref(\"{}\")}}`", last_part(other));
    if (race.other_readers > 0)
      message += formatted("; it is raced by {} too", counted(race.other_readers, "other reader"));
    if (!race.other_tables.empty() && race.other_readers == 0)
      message += formatted("; it also depends on {} by the clock alone",
                           counted(race.other_tables.size(), "other table"));
    check.findings.push_back(
        {.message = std::move(message),
         .primary = {race.place, "only the clock puts this after its writer"},
         .consequence = "when the writer is slow or fails, this runs on old rows and still succeeds",
         .related = {{race.writer->place, formatted("writes it, {}", race.writer->text)}},
         .table = race.table,
         .role = Role::kSource,
         .certainty = race.is_told_elsewhere
                          ? Certainty::kSuperseded
                          : (race.is_slight() ? Certainty::kDoubtful : Certainty::kCertain),
         .fix =
             Fix{{Safety::kManual,
                  formatted("make them actions of one Dataform workflow, and read {} in place of the offset",
                            refs)}},
         .schedule = race.reader,
         .scope = race.scope});
  }
}

}  // namespace prunelint::rules
