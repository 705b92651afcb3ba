// Moves the start of a source's window back to where its partition starts.
#include <algorithm>

#include "edits/script_editor.h"
#include "text/format.h"

namespace prunelint {
namespace {

using StartFault = remedy::StartOnPartition::Fault;

std::string words_for(const remedy::StartOnPartition& start) {
  if (start.fault == StartFault::kZonesDiffer)
    return "the filter's days and the partitions' days are those of different time zones: use one zone for "
           "both";
  if (start.fault == StartFault::kMissesFirstInstant)
    return "compare with `>=`, so that the rows at the partition's first instant are loaded again too";
  const Type type = start.starts.empty() ? Type::kUnknown : start.starts[0].type;
  const Type usual = start.grain > TimeUnit::kDay ? Type::kDate : Type::kTimestamp;
  return formatted("start the source's window where a partition starts, with `>= {}_TRUNC(<start>, {})`",
                   type_name(is_temporal(type) ? type : usual), grain_name(start.grain));
}

Edits edits_at(const WindowStart& start, const remedy::StartOnPartition& move, const FixContext& occasion) {
  const bool is_flipped = start.value.data() < start.tested.data();
  const std::string_view sign =
      is_flipped ? between(start.value, start.tested) : between(start.tested, start.value);
  ScriptEditor editor(occasion.map, trim(sign));
  const auto word = [&](std::string_view text) {
    return keyword(text, occasion.statement.has_lower_case_keywords());
  };
  const std::string zone = start.zone.empty() ? "" : ", " + std::string(start.zone);
  const std::string grain = word(grain_name(move.grain));
  if (!start.strict_sign.empty()) editor.after(start.strict_sign, "=");
  if (!start.instant.empty() && start.own_zone != start.zone) {
    editor.replace(start.tested, std::string(editor.copy(start.instant)));
    editor.before(start.value, word("TIMESTAMP_TRUNC(TIMESTAMP("));
    editor.after(start.value, formatted(", {}), {}{})", editor.copy(start.own_zone), grain, zone));
    return editor.edits();
  }
  const bool takes_zone = start.type == Type::kTimestamp && !zone.empty();
  if (move.fault == StartFault::kMissesFirstInstant || (!takes_zone && start.point.aligned_to(move.grain)))
    return editor.edits();
  if (!is_temporal(start.type)) return {};
  if (const std::optional<TimeUnit> own = grain_named(start.unit);
      own && *own < move.grain && *own <= TimeUnit::kDay && !takes_zone) {
    editor.replace(start.unit, grain);
  } else {
    editor.before(start.value, word(formatted("{}_TRUNC(", type_name(start.type))));
    editor.after(start.value, formatted(", {}{})", grain, takes_zone ? zone : ""));
  }
  return editor.edits();
}

}  // namespace

// The edit needs each start to be the user's own text and of a known type, and nothing else to read the rows.
Spelled aligned_start(const remedy::StartOnPartition& start, const FixContext& occasion) {
  Spelled fix = advice(words_for(start));
  for (const WindowStart& each : start.starts) {
    for (ScriptEdit& edit : edits_at(each, start, occasion)) {
      // A template's loop gives many tests from one.
      const auto is_same = [&edit](const ScriptEdit& other) {
        return other.replaced.data() == edit.replaced.data() && other.text == edit.text;
      };
      if (std::ranges::none_of(fix.edits, is_same)) fix.edits.push_back(std::move(edit));
    }
  }
  if (fix.edits.empty() && !start.starts.empty())
    fix.obstacle = "the start is set in a macro or a view, or its type is not known";
  return fix;
}

}  // namespace prunelint
