#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/vocabulary.h"
#include "analysis/rows/faults.h"
#include "syntax/parser.h"
#include "text/ascii.h"

// Finds the starts of a batch that take rows twice, or leave some out for good.
namespace prunelint {
namespace {

using ast::Expr;
using EdgeHarm = WatermarkEdge::Harm;

bool cuts_to_days(const Expr& value) {
  return !value.children.empty() &&
         ((value.calls(Builtin::kConstruct) && value.function.family == Type::kDate && value.arity <= 2) ||
          (value.kind == ast::Kind::kCast && value.type == Type::kDate) ||
          (value.kind == ast::Kind::kExtract && same_name(value.text, "DATE")) ||
          (value.calls(Builtin::kTruncate) && value.arity >= 2 &&
           grain_named(value[1].text) >= Grain::kHour));
}

bool is_an_instant(Graph& graph, const Expr& value, Scope& scope) {
  const Type type = type_of(graph, value, scope);
  if (is_temporal(type)) return type != Type::kDate;
  return has_part(
      value, [](const Expr& part) { return part.kind == ast::Kind::kName && names_an_instant(part.text); });
}

// Whether a day's rows come one by one: it is cut from their instants, or they are counted by it.
bool arrives_in_parts(Graph& graph, const TimeTest& test) {
  const auto [value, scope] = value_behind(graph, *test.tested, *test.scope);
  const auto is_cut_from_an_instant = [&graph, within = scope](const Expr& part) {
    return cuts_to_days(part) &&
           (is_an_instant(graph, part[0], *within) ||
            (part.calls(Builtin::kTruncate) && grain_named(part[1].text) > Grain::kDay));
  };
  if (has_part(*value, is_cut_from_an_instant)) return true;
  const ast::Select& select = *test.select->select;
  const auto counts = [](const ast::SelectItem& item) {
    return item.value != nullptr && item.value->calls(Builtin::kCount);
  };
  return has_part(*value, cuts_to_days) && std::ranges::any_of(select.items, counts) &&
         std::ranges::any_of(group_keys(select), [&](const Expr* key) {
           return is_same_value(graph, *key, *test.tested, *test.scope);
         });
}

std::optional<EdgeHarm> harm_of(const LoadedRows& loaded, const TimeTest& test,
                                const std::vector<TimeTest>& tests) {
  const Anchor* anchor = test.anchor();
  if (anchor == nullptr || anchor->table != loaded.table.key || anchor->is_moved || test.tested == nullptr ||
      test.has_end)
    return std::nullopt;
  Micros shift = 0;
  for (const Step& step : test.from->point.steps)
    shift += step.kind == Step::Kind::kMonths ? step.amount * 28 * kDay : step.amount;
  if (shift == 0 && !test.from->inclusive) {
    const auto ends_the_batch = [](const TimeTest& other) { return other.has_end; };
    // A trim takes out the days that are still arriving, so the watermark falls on one that has ended.
    return !loaded.arrival.follows_trim && std::ranges::none_of(tests, ends_the_batch) &&
                   arrives_in_parts(loaded.graph(), test)
               ? std::optional(EdgeHarm::kDropsRestOfDay)
               : std::nullopt;
  }
  // A loose start may only be there to prune, beside the one that picks the rows.
  const auto picks_the_rows = [&test](const TimeTest& other) {
    return &other != &test && other.anchor() != nullptr && other.anchor()->kind != Anchor::Kind::kClock &&
           (!other.from->inclusive || !other.anchor()->is_watermark());
  };
  if (!loaded.arrival.appends || shift > 0 || loaded.reads_stored_rows() ||
      std::ranges::any_of(tests, picks_the_rows) ||
      !share_a_column(loaded.feed.bases_for(anchor->column), test.bases))
    return std::nullopt;
  return shift == 0 ? EdgeHarm::kRepeatsEdge : EdgeHarm::kRepeatsLookback;
}

// A period that is loaded again has to find its stored rows, which a random, NULL or numbered key does not. A
// figure of that period also has to be written over the stored one.
bool can_load_again(const LoadedRows& loaded, const RowFacts& facts) {
  if (!loaded.absorbs_repeats() || facts.unstable_key || facts.nullable_key) return false;
  if (loaded.arrival.replaced) return true;
  const auto is_numbered = [&loaded](const KeyPart& part) {
    return std::ranges::any_of(
        columns_behind(loaded.graph(), *part.sent, *loaded.statement.source_scope),
        [](const Column* column) { return column->value != nullptr && column->value->traits.window; });
  };
  const auto has_groups = [](const Relation* each) {
    return each->select != nullptr && !group_keys(*each->select).empty();
  };
  return std::ranges::none_of(loaded.key(), is_numbered) &&
         (loaded.replaces_matches() || std::ranges::none_of(relations_under(loaded.rows), has_groups));
}

// The column of the load's own table that a start is one value of, with nothing done to it.
std::string_view stored_start(const LoadedRows& loaded, const TimeTest& test) {
  if (const Anchor* anchor = test.anchor(); anchor->table == loaded.table.key)
    return anchor->is_moved || !test.from->point.steps.empty() ? std::string_view() : anchor->column;
  const Expr* value = test.test->children[test.test->children[0] == test.tested ? 1 : 0];
  if (value->calls(Builtin::kCoalesce)) value = value->children[0];
  const Column* only = value->kind == ast::Kind::kScalarQuery ? only_column(loaded.graph(), *value) : nullptr;
  if (only == nullptr || only->value == nullptr || !only->value->calls(Builtin::kMin) ||
      only->value->arity != 1)
    return {};
  const Column* column = resolve(loaded.graph(), (*only->value)[0], *only->owner->scope).ref.column;
  return column != nullptr && column->owner->table == &loaded.table ? column->name : std::string_view();
}

}  // namespace

void find_start_at_instant(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  if (!loaded.arrival.replaced || loaded.target == nullptr || loaded.reads_stored_rows()) return;
  Graph& graph = loaded.graph();
  const auto is_uncut = [](const Expr* value) { return value->kind == ast::Kind::kName; };
  const ColumnList partition = loaded.feed.bases_for(loaded.arrival.replaced->column);
  for (const TimeTest& test : tests) {
    if (test.anchor() == nullptr || test.tested == nullptr || test.has_end) continue;
    const std::string_view column = stored_start(loaded, test);
    const auto [value, scope] = value_behind(graph, *test.tested, *test.scope);
    // Only its name and the cut to a day show that a column of unknown type holds instants.
    if (!column.empty() && !same_name(column, loaded.arrival.replaced->column) && is_uncut(value) &&
        is_an_instant(graph, *value, *scope) &&
        std::ranges::find_first_of(partition, test.bases) != partition.end() &&
        share_a_column(loaded.feed.bases_for(column), test.bases) &&
        std::ranges::all_of(loaded.feed.expressions_for(column), is_uncut) &&
        !std::ranges::all_of(loaded.feed.expressions_for(loaded.arrival.replaced->column), is_uncut))
      facts.starts_at_instant = test.test->source;
  }
}

void find_watermark_edge(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  for (const TimeTest& test : tests) {
    const std::optional<EdgeHarm> harm = harm_of(loaded, test, tests);
    if (!harm || (facts.watermark_edge && facts.watermark_edge->harm != harm)) continue;
    if (!facts.watermark_edge) {
      const auto [value, scope] = value_behind(loaded.graph(), *test.tested, *test.scope);
      const bool is_instant = !has_part(*value, cuts_to_days) && test.from->point.steps.empty() &&
                              is_an_instant(loaded.graph(), *value, *scope);
      facts.watermark_edge = {*harm, test.test->source, test.anchor()->column, is_instant,
                              can_load_again(loaded, facts)};
    }
    facts.watermark_edge->signs.push_back(
        first_token(between((*test.test)[0].source, (*test.test)[1].source)));
  }
}

void find_open_start(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  const auto is_open_from_the_run = [](const TimeTest& test) {
    const Anchor* anchor = test.anchor();
    return anchor != nullptr && anchor->kind == Anchor::Kind::kInput && !anchor->is_watermark() &&
           names_the_run(anchor->label) && test.from->inclusive && !test.has_end;
  };
  const auto is_stamp = [&loaded](std::string_view column) {
    const Window window = loaded.feed.window_for(column, Feed::Rows::kInserted);
    return window.stamped && !window.filtered && window.has_lower_bound() &&
           window.intervals[0].low->point.aligned_to(Grain::kDay);
  };
  if (loaded.arrival.appends && loaded.arrival.is_incremental_model && !tests.empty() &&
      std::ranges::all_of(tests, is_open_from_the_run) && !loaded.reads_stored_rows() &&
      std::ranges::none_of(loaded.feed.columns(), is_stamp))
    facts.repetition = {Repetition::Cause::kNoEnd, tests[0].test->source};
}

}  // namespace prunelint
