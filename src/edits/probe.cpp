#include "edits/probe.h"

#include <algorithm>

#include "syntax/keywords.h"
#include "text/format.h"

namespace prunelint {
namespace {

enum class Question : uint8_t { kNone, kStability, kLag, kSpread, kUniqueKeys, kOlderRows };

Question question_for(const Remedy& remedy, const FixContext& occasion) {
  const Read& read = occasion.read;
  const auto assumes = [&remedy](Assumption::Kind kind) {
    return std::ranges::count(remedy.assumptions, kind, &Assumption::kind) > 0;
  };
  if (assumes(Assumption::Kind::kOlderPartitionsStay)) return Question::kOlderRows;
  if (read.role == Role::kSource)
    return !read.other_base_is_a_time || read.layout->partition_type() == Type::kInt64 || read.watermark ||
                   remedy.as<remedy::BoundSource>() == nullptr
               ? Question::kNone
               : Question::kLag;
  if (!read.pairing || read.pairing->sent.empty()) return Question::kNone;
  const bool has_keys = !read.pairing->keys.empty();
  const auto* cluster = remedy.as<remedy::ClusterOnKey>();
  if (has_keys && (assumes(Assumption::Kind::kStablePartition) ||
                   (cluster != nullptr && cluster->move == KeyMove::kMayChange)))
    return Question::kStability;
  if (assumes(Assumption::Kind::kKeysAreUnique) && !read.pairing->key_columns.empty())
    return Question::kUniqueKeys;
  const auto* batch = remedy.as<remedy::BoundByBatch>();
  return batch != nullptr && batch->obstacle == remedy::BoundByBatch::Obstacle::kNone ? Question::kSpread
                                                                                      : Question::kNone;
}

struct ProbeTerms {
  std::string target;  // Each of these two has its alias.
  std::string source;
  bool is_model = false;
};

Probe stability_probe(const Read& read, const ProbeTerms& terms) {
  const Pairing& pairing = *read.pairing;
  return {formatted("Does a source row carry the same `{}` as the stored row with its key?", read.column),
          {"Run it just before a load: a load that updates the column wipes out the evidence.",
           "moved > 0: no. Do not bound this table; cluster it on the key.",
           formatted(
               "moved = 0, with many matched: so far, yes. If that is by design, set `stable_partition"
               "{}.",
               terms.is_model ? ": true` in the model's `meta`" : formatted(" = true` for `{}`", read.table)),
           "matched = 0: this batch shows nothing. It reads the keys of the whole table once."},
          {formatted("SELECT COUNT(*) AS matched, COUNTIF({0} IS DISTINCT FROM ({1})) AS moved\nFROM "
                     "{2}\nJOIN {3}\nON {4}{5}",
                     pairing.stored, pairing.sent, terms.target, terms.source,
                     joined(pairing.keys, "\n  AND "), demanded_filter(read, pairing.stored))}};
}

Probe lag_probe(const Read& read) {
  const std::string partition = quoted_if_needed(read.column);
  const bool is_sharded = read.layout->is_sharded();
  return {
      formatted("How many days after its `{}` does a row get its `{}`?", read.column, read.other_time_base),
      {formatted("Beside the filter on `{}`, add one on `{}` that starts `most_days` earlier, with some days "
                 "to spare.",
                 read.other_time_base, read.column),
       "A negative `least_days` matters only for an upper bound. If `undated` > 0, the new filter needs `OR "
       "... IS NULL`.",
       formatted("If the lag has no limit, set `full_scan = \"<reason>\"` for `{}`. It reads two columns of "
                 "the whole table once.",
                 read.table)},
      {formatted("SELECT MIN(days) AS least_days, MAX(days) AS most_days, COUNTIF(days IS NULL) AS "
                 "undated\nFROM (\nSELECT DATE_DIFF(DATE({}), {}, DAY) AS days\nFROM {}{}\n)",
                 quoted_if_needed(read.other_time_base),
                 formatted("{}{})", is_sharded ? "SAFE.PARSE_DATE('%Y%m%d', " : "DATE(", partition),
                 formatted("`{}`", read.table), demanded_filter(read, partition))}};
}

Probe spread_probe(const Read& read, const ProbeTerms& terms) {
  return {
      "Is the batch small beside its table, so that staging it pays?",
      {"The edit keeps the rows either way. It pays if the batch lies in a small part of the table's "
       "history.",
       "If `first_value` to `last_value` is most of that history and the batch is dense in it, leave the "
       "statement as it is."},
      {formatted("SELECT COUNT(*) AS batch_rows, MIN({0}) AS first_value, MAX({0}) AS last_value\nFROM {1}",
                 read.pairing->sent, terms.source)}};
}

Probe unique_keys_probe(const Read& read, const ProbeTerms& terms) {
  std::string keys;
  for (const std::string& key : read.pairing->key_columns)
    keys += (keys.empty() ? "" : ", ") + quoted_if_needed(key);
  return {"Does the table hold two rows with one key?",
          {"repeated = 0: no, and the overwrite leaves the same rows. Otherwise it leaves one row where "
           "there are several."},
          {formatted("SELECT COUNT(*) AS repeated\nFROM (\nSELECT {0}\nFROM {1}{2}\nGROUP BY {0}\nHAVING "
                     "COUNT(*) > 1\n)",
                     keys, terms.target, demanded_filter(read, read.pairing->stored))}};
}

Probe older_rows_probe(const remedy::LoadIncrementally& load, const FixContext& occasion) {
  const std::string column = quoted_if_needed(load.date_column);
  const Read& target = occasion.statement.reads[0];
  // UNION pairs the columns by position and gives them one type, as INSERT does.
  const std::vector<std::string>& listed = load.rewrite->listed_columns;
  return {"Does a rebuild change the rows of older dates?",
          {"Run it just before a rebuild, on several days. It costs about as much as a rebuild.",
           formatted("`oldest_change` should lie within {} of the newest `{}` in the table. If it does not, "
                     "set `late_data` for `{}` to that many days, and fix again.",
                     counted((load.lookback + kDay - 1) / kDay, "day"), load.date_column, load.source_name)},
          {formatted("SELECT MIN({0}) AS oldest_change\nFROM (\nSELECT {0}, prunelint_side, "
                     "TO_JSON_STRING((SELECT AS STRUCT both_sides.* "
                     "EXCEPT (prunelint_side))) AS whole_row\nFROM (\nSELECT 1 AS prunelint_side, {3} FROM "
                     "{2}{4}\nUNION ALL\n"
                     "SELECT -1, * FROM (\n{1}\n)\n) AS both_sides\n)\nGROUP BY whole_row\nHAVING "
                     "SUM(prunelint_side) != 0\n"
                     "ORDER BY oldest_change NULLS LAST\nLIMIT 1",
                     column, load.query, target.name_span, listed.empty() ? "*" : joined(listed, ", "),
                     demanded_filter(target, column))}};
}

}  // namespace

std::string demanded_filter(const Read& read, const std::string& column) {
  return read.layout->requires_partition_filter == true || read.layout->may_require_partition_filter
             ? formatted("\nWHERE {0} IS NULL OR {0} IS NOT NULL", column)
             : "";
}

bool has_probe(const Remedy& remedy, const FixContext& occasion) {
  return question_for(remedy, occasion) != Question::kNone;
}

Probe probe_for(const Remedy& remedy, const FixContext& occasion, const Speller* speller) {
  ProbeTerms terms{.is_model = occasion.statement.is_models_load &&
                               occasion.read.layout->reference.starts_with("{{")};
  if (const std::optional<Pairing>& pairing = occasion.read.pairing) {
    terms.target = pairing->target;
    terms.source = speller != nullptr ? speller->batch_for_probe(occasion) : std::string(pairing->source);
  }
  Probe probe;
  switch (question_for(remedy, occasion)) {
    case Question::kStability: probe = stability_probe(occasion.read, terms); break;
    case Question::kLag: probe = lag_probe(occasion.read); break;
    case Question::kSpread: probe = spread_probe(occasion.read, terms); break;
    case Question::kUniqueKeys: probe = unique_keys_probe(occasion.read, terms); break;
    default: probe = older_rows_probe(*remedy.as<remedy::LoadIncrementally>(), occasion);
  }
  return probe;
}

}  // namespace prunelint
