#include "edits/data_probes.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "syntax/keywords.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint {
namespace {

bool are_of_one_table(const TimeColumn& one, const TimeColumn& other) {
  return !one.base.empty() && !other.base.empty() && one.table == other.table && !one.is_pseudo &&
         !other.is_pseudo && !same_name(one.base, other.base);
}

std::string as_instant(const TimeColumn& time) {
  return formatted("SAFE_CAST({} AS TIMESTAMP)", quoted_if_needed(time.base));
}

std::string listed_columns(const std::vector<std::string>& names) {
  std::vector<std::string> quoted(names.size());
  std::ranges::transform(names, quoted.begin(), quoted_if_needed);
  return joined(quoted, ", ");
}

std::string all_stored_rows(const Read& target) {
  return formatted("`{}`{}", target.table, demanded_filter(target, quoted_if_needed(target.column)));
}

}  // namespace

std::optional<Probe> lateness_probe(const TimeColumn& event, const TimeColumn& arrival, Micros limit) {
  if (!are_of_one_table(event, arrival)) return std::nullopt;
  return Probe{
      formatted("How long after its `{}` does a row of `{}` get its `{}`?", event.base,
                last_part(event.table), arrival.base),
      {limit > 0
           ? formatted("`too_late` counts the rows that took more than the {} which the load looks back.",
                       describe_duration(limit))
           : "The load does not look back, so it misses a row that a newer one overtakes.",
       "Look back at least `most_hours`. A first import counts as late too. It reads two columns of the "
       "whole table once."},
      {formatted(
          "SELECT COUNT(*) AS all_rows, COUNTIF(hours > {}) AS too_late, APPROX_QUANTILES(hours, "
          "100)[OFFSET(99)] AS usual_hours, "
          "MAX(hours) AS most_hours\nFROM (\nSELECT TIMESTAMP_DIFF({}, {}, HOUR) AS hours\nFROM `{}`\n)",
          std::max<Micros>(limit, 0) / kHour, as_instant(arrival), as_instant(event), event.table)}};
}

std::optional<Probe> agreement_probe(const TimeColumn& one, const TimeColumn& other) {
  if (!are_of_one_table(one, other)) return std::nullopt;
  return Probe{
      formatted("Do `{}` and `{}` of `{}` always lie on the same day?", one.base, other.base,
                last_part(one.table)),
      {"apart = 0: so far, yes. Otherwise a batch holds only a part of some days.",
       "The days are those of UTC. It reads two columns of the whole table once."},
      {formatted(
          "SELECT COUNT(*) AS all_rows, COUNTIF(days != 0) AS apart, MAX(ABS(days)) AS most_days\nFROM (\n"
          "SELECT DATE_DIFF(DATE({}), DATE({}), DAY) AS days\nFROM `{}`\n)",
          as_instant(one), as_instant(other), one.table)}};
}

std::optional<Probe> stored_copies_probe(const Read& target, const std::vector<std::string>& key) {
  if (key.empty()) return std::nullopt;
  return Probe{
      formatted("Does `{}` hold two rows with one key now?", last_part(target.table)),
      {"repeated = 0: no. Otherwise mend the load first, and then refresh the table in full."},
      {formatted(
          "SELECT COUNT(*) AS repeated\nFROM (\nSELECT {0}\nFROM {1}\nGROUP BY {0}\nHAVING COUNT(*) > 1\n)",
          listed_columns(key), all_stored_rows(target))}};
}

std::optional<Probe> stale_rows_probe(const Read& target, const Load& load, const LoadInput& input,
                                      std::string_view column) {
  if (input.key_columns.empty() || input.key_columns.size() != load.key.size()) return std::nullopt;
  std::vector<std::string> match;
  match.reserve(load.key.size());
  for (size_t place = 0; place < load.key.size(); ++place)
    match.push_back(formatted("stored.{} = source.{}", quoted_if_needed(load.key[place]),
                              quoted_if_needed(input.key_columns[place])));
  const std::string present =
      column.empty() ? "" : formatted(", source.{} AS present_value", quoted_if_needed(column));
  return Probe{formatted("Does `{}` hold rows that a full refresh would not?", last_part(target.table)),
               {formatted("The rows with is_gone = true are no longer in `{}`.", last_part(input.table)),
                column.empty() ? "It reads the keys of both tables once."
                               : formatted("So are, in effect, those whose present `{}` fails the filter. "
                                           "Each version of a row counts.",
                                           column)},
               {formatted("SELECT source.{} IS NULL AS is_gone{}, COUNT(*) AS stored_rows\nFROM (SELECT {} "
                          "FROM {}) AS stored\n"
                          "LEFT JOIN `{}` AS source\nON {}\nGROUP BY {}\nORDER BY stored_rows DESC\nLIMIT 50",
                          quoted_if_needed(input.key_columns[0]), present, listed_columns(load.key),
                          all_stored_rows(target), input.table, joined(match, "\n  AND "),
                          column.empty() ? "1" : "1, 2")}};
}

std::vector<Probe> probes_of(const StatementFacts& statement, const Scenarios& verdicts) {
  const Load& load = *statement.load;
  std::vector<Probe> probes;
  const auto add = [&probes](std::optional<Probe> probe) {
    if (probe && std::ranges::count(probes, probe->question, &Probe::question) == 0)
      probes.push_back(std::move(*probe));
  };
  for (const ScenarioVerdict& verdict : verdicts) {
    for (const Condition& condition : verdict.conditions) {
      if (condition.columns.size() != 2) continue;
      add(condition.kind == Condition::Kind::kLimit
              ? lateness_probe(condition.columns[0], condition.columns[1], condition.length)
              : agreement_probe(condition.columns[0], condition.columns[1]));
    }
  }
  if (load.mode == WriteMode::kRebuild || load.keeps_history || !statement.distrust.empty()) return probes;
  add(stored_copies_probe(*statement.target(), load.key.empty() ? load.tested_key : load.key));
  for (size_t place = 0; place < load.inputs.size(); ++place) {
    const auto test = std::ranges::find(load.value_tests, place, &ValueTest::input);
    add(stale_rows_probe(*statement.target(), load, load.inputs[place],
                         test != load.value_tests.end() ? test->column : ""));
  }
  return probes;
}

}  // namespace prunelint
