#include "report/backfill.h"

#include <array>

#include "lint/words.h"
#include "report/json_values.h"
#include "text/format.h"

namespace prunelint::backfill {
namespace {

constexpr size_t kIdsPerLine = 10;

// Both arrays follow the order of Reason.
constexpr auto kReasonWords = std::to_array<std::string_view>(
    {"asked for", "newer than the target", "missing in the target", "changed after the target's copy",
     "in the same partitions of the target"});
constexpr auto kReasonKeys =
    std::to_array<std::string_view>({"asked_for", "new", "missing", "changed", "sibling"});

std::vector<std::string> ids_for(const Plan& plan, size_t reason) {
  std::vector<std::string> ids;
  for (const Chosen& each : plan.chosen) {
    if (static_cast<size_t>(each.reason) == reason) ids.push_back(each.slice.stored.id);
  }
  return ids;
}

std::string setting_for(Micros lookback) { return formatted("{}h", lookback / kHour); }

std::string roughly(Micros delay) {
  if (delay == 0) return "0 hours";
  return describe_duration(ceil_to(delay, delay > 7 * kDay ? TimeUnit::kDay : TimeUnit::kHour));
}

std::string priced(int64_t bytes, const Pricing& pricing) {
  return formatted("{} ({})", describe_bytes(bytes), describe_dollars(pricing.dollars(bytes)));
}

void write_lateness(std::ostream& out, const Plan& plan, const Lateness& late) {
  out << '\n';
  if (late.partitions > 0 && late.most == 0)
    out << "No partition changed after its end, so `late_data` is not needed.\n";
  if (late.most > 0) {
    out << formatted(
        "Partitions last changed up to {} after their end (median {}, 95% within {}); {} took the longest.\n",
        roughly(late.most), roughly(late.median), roughly(late.usual), late.latest);
    out << formatted("late_data = \"{}\" would have covered them all", setting_for(late.covers_all));
    if (late.covers_usual < late.covers_all)
      out << formatted(", and \"{}\" 95%", setting_for(late.covers_usual));
    if (plan.stated_late_data)
      out << formatted("; the configuration has {}", roughly(*plan.stated_late_data));
    out << ".\n";
  }
  if (late.rewritten > 0)
    out << formatted("{} were rewritten in bulk, which does not show how late their rows came.\n",
                     counted(late.rewritten, "partition"));
}

Json lateness_json(const std::optional<Lateness>& late) {
  if (!late || late->partitions == 0) return nullptr;
  const auto hours = [](Micros delay) { return static_cast<double>(delay) / kHour; };
  return {{"partitions", late->partitions},      {"rewritten", late->rewritten},
          {"median_hours", hours(late->median)}, {"p95_hours", hours(late->usual)},
          {"max_hours", hours(late->most)},      {"latest", late->latest}};
}

}  // namespace

void write_text(std::ostream& out, const Plan& plan, const Style& style) {
  out << style(Ink::kBold, formatted("{} of {} of {} to process{}, in mode {}", plan.chosen.size(),
                                     counted(plan.source_partitions, "partition"), plan.source,
                                     plan.target.empty() ? "" : " for " + plan.target, plan.mode))
      << '\n';
  for (size_t reason = 0; reason < kReasonWords.size(); ++reason) {
    const std::vector<std::string> ids = ids_for(plan, reason);
    if (ids.empty()) continue;
    out << formatted("  {}:", kReasonWords[reason]);
    for (size_t index = 0; index < ids.size(); ++index)
      out << (ids.size() > kIdsPerLine / 2 && index % kIdsPerLine == 0 ? "\n    " : " ") << ids[index];
    out << '\n';
  }
  if (!plan.chosen.empty()) {
    out << "  predicate: " << printable(plan.predicate) << '\n';
    if (plan.target_partitions != plan.chosen.size())
      out << formatted("  writes: {} of the target\n", counted(plan.target_partitions, "partition"));
    if (plan.bytes)
      out << formatted("  reads: at most {}{}\n", priced(*plan.bytes, plan.pricing),
                       plan.full_bytes ? formatted(", against {} for a full refresh",
                                                   priced(*plan.full_bytes, plan.pricing))
                                       : "");
  }
  if (plan.lateness) write_lateness(out, plan, *plan.lateness);
  if (!plan.warnings.empty()) out << '\n';
  for (const std::string& warning : plan.warnings)
    out << style(Ink::kYellow, "warning:") << ' ' << printable(warning) << '\n';
}

void write_json(std::ostream& out, const Plan& plan) {
  const auto dollars = [&plan](const std::optional<int64_t>& bytes) {
    return bytes ? Json(plan.pricing.dollars(*bytes)) : Json();
  };
  Json ids = Json::array();
  for (const Chosen& each : plan.chosen) ids.push_back(each.slice.stored.id);
  Json reasons = Json::object();
  for (size_t reason = 0; reason < kReasonKeys.size(); ++reason)
    reasons[kReasonKeys[reason]] = ids_for(plan, reason);
  Json warnings = Json::array();
  for (const std::string& warning : plan.warnings) warnings.push_back(valid_utf8(warning));
  const bool knows_lateness = plan.lateness && plan.lateness->partitions > 0;
  const Json members{{"source", valid_utf8(plan.source)},
                     {"target", text_or_null(plan.target)},
                     {"mode", plan.mode},
                     {"partitions", std::move(ids)},
                     {"reasons", std::move(reasons)},
                     {"target_partitions", plan.target_partitions},
                     {"predicate", text_or_null(plan.predicate)},
                     {"bytes", value_or_null(plan.bytes)},
                     {"usd", dollars(plan.bytes)},
                     {"full_refresh_bytes", value_or_null(plan.full_bytes)},
                     {"full_refresh_usd", dollars(plan.full_bytes)},
                     {"lateness", lateness_json(plan.lateness)},
                     {"late_data", knows_lateness ? Json(setting_for(plan.lateness->covers_all)) : Json()},
                     {"warnings", std::move(warnings)}};
  out << kJsonOpening;
  for (const auto& [name, value] : members.items()) out << formatted(",\n \"{}\": {}", name, value.dump());
  out << "}\n";
}

}  // namespace prunelint::backfill
