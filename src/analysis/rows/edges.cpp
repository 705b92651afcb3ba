#include <algorithm>

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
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

// It is not set for a DATE. Of a value whose type is not known, only its name can tell.
std::optional<Basis> is_an_instant(Graph& graph, const plan::Term& value) {
  const Type type = value.expr != nullptr ? type_of(graph, *value.expr, *value.scope)
                                          : value.column->type.value_or(Type::kUnknown);
  if (is_temporal(type)) return type != Type::kDate ? std::optional(Basis::kShown) : std::nullopt;
  const auto is_named_so = [](const plan::Term* part) {
    return hints_at(
        Hint::kInstant,
        part->column != nullptr
            ? part->column->name
            : (part->expr != nullptr && part->expr->kind == ast::Kind::kName ? part->expr->text : ""));
  };
  return std::ranges::any_of(plan::terms_behind({&value}), is_named_so) ? Basis::kName : Basis::kUnknown;
}

bool is_cut(const plan::Term* part) { return part->expr != nullptr && cuts_to_days(*part->expr); }

// It is set if a day's rows come one by one: it is cut from their instants, or they are counted by it.
std::optional<Basis> arrives_in_parts(const LoadedRows& loaded, const TimeTest& test) {
  const auto counts_by_it = [&test](const plan::Node& node) {
    const auto* group = node.as<plan::Aggregate>();
    return group != nullptr && std::ranges::count(group->keys, test.tested.term, &plan::Operand::term) > 0 &&
           std::ranges::any_of(group->figures, [](const plan::Operand& figure) {
             return figure.expr->calls(Builtin::kCount);
           });
  };
  std::optional<Basis> best;
  for (const plan::Term* part : plan::terms_behind({test.tested.term})) {
    if (!is_cut(part)) continue;
    const bool is_longer_than_a_day =
        part->expr->calls(Builtin::kTruncate) && grain_named((*part->expr)[1].text) > Grain::kDay;
    if (is_longer_than_a_day || std::ranges::any_of(loaded.plan().nodes(), counts_by_it))
      return Basis::kShown;
    if (const std::optional<Basis> own = is_an_instant(loaded.graph(), *part->inputs[0]))
      best = std::min(*own, best.value_or(*own));
  }
  return best;
}

std::optional<EdgeHarm> harm_of(const LoadedRows& loaded, const TimeTest& test,
                                const std::vector<TimeTest>& tests) {
  const Anchor* anchor = test.anchor();
  if (anchor == nullptr || anchor->table != loaded.table.key || anchor->is_moved ||
      test.tested.term == nullptr || test.has_end)
    return std::nullopt;
  Micros shift = 0;
  for (const Step& step : test.from->point.steps)
    shift += step.kind == Step::Kind::kMonths ? step.amount * 28 * kDay : step.amount;
  if (shift == 0 && !test.from->inclusive) {
    const auto ends_the_batch = [](const TimeTest& other) { return other.has_end; };
    // A trim takes out the days that are still arriving, so the watermark falls on one that has ended.
    return !loaded.arrival.follows_trim && std::ranges::none_of(tests, ends_the_batch) &&
                   arrives_in_parts(loaded, test)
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
bool can_load_again(const LoadedRows& loaded, const TimeTest& test, const RowFacts& facts) {
  // `DATE(loaded_at) >= MAX(order_day)` would bring a few late rows of an older day, and their sum would
  // replace that day's.
  const auto sums_up = [](const plan::Node& node) {
    return node.as<plan::Aggregate>() != nullptr && !node.keys()->empty();
  };
  if (!share_a_column(loaded.feed.bases_for(test.anchor()->column), test.bases) &&
      std::ranges::any_of(loaded.plan().nodes(), sums_up))
    return false;
  if (!loaded.absorbs_repeats() || facts.unstable_key || facts.nullable_key) return false;
  if (loaded.arrival.replaced) return true;
  const auto is_numbered = [&loaded](const KeyPart& part) {
    const plan::Terms parts =
        plan::terms_behind({&loaded.plan().term_of(*part.sent, *loaded.statement.scope)});
    return std::ranges::count(parts, plan::Term::Kind::kAnalytic, &plan::Term::kind) > 0;
  };
  const auto keeps_old_figure = [&loaded](const auto& output) {
    const plan::Terms parts = plan::terms_behind({output.second});
    return std::ranges::count(parts, plan::Term::Kind::kFigure, &plan::Term::kind) > 0 &&
           !loaded.updates_with(*output.second);
  };
  return std::ranges::none_of(loaded.key(), is_numbered) &&
         std::ranges::none_of(loaded.plan().outputs(), keeps_old_figure);
}

// The column of the load's own table that a start is one value of, with nothing done to it.
std::string_view stored_start(const LoadedRows& loaded, const TimeTest& test) {
  if (const Anchor* anchor = test.anchor(); anchor->table == loaded.table.key)
    return anchor->is_moved || !test.from->point.steps.empty() ? std::string_view() : anchor->column;
  const Expr* value = test.start;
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
    if (test.anchor() == nullptr || test.tested.term == nullptr || test.has_end) continue;
    // The newest row of a partition lies at or after the watermark, so it is in the batch.
    const auto keeps_newest_row = [&test](const plan::Node& node) {
      const plan::Analytic* pick =
          node.as<plan::TopPerGroup>() != nullptr && test.node->lies_under(node) ? node.window() : nullptr;
      return pick != nullptr && pick->descends && pick->order[0].term == test.tested.term &&
             pick->keys.size() == 1 &&
             std::ranges::count(plan::terms_behind({pick->keys[0].term}), test.tested.term) > 0;
    };
    if (std::ranges::any_of(loaded.plan().nodes(), keeps_newest_row)) continue;
    const std::string_view column = stored_start(loaded, test);
    // A table that keeps both `picked` and `DATE(picked)` shows by that that `picked` is an instant.
    if (!column.empty() && !same_name(column, loaded.arrival.replaced->column) &&
        test.tested.term->kind == plan::Term::Kind::kColumn && is_an_instant(graph, *test.tested.term) &&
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
      const bool is_instant =
          std::ranges::none_of(plan::terms_behind({test.tested.term}), is_cut) &&
          test.from->point.steps.empty() &&
          is_an_instant(loaded.graph(), *test.tested.term).value_or(Basis::kUnknown) != Basis::kUnknown;
      facts.watermark_edge = {*harm, test.test->source, test.anchor()->column, is_instant,
                              can_load_again(loaded, test, facts)};
      if (harm == EdgeHarm::kDropsRestOfDay) facts.watermark_edge->basis = *arrives_in_parts(loaded, test);
    }
    facts.watermark_edge->signs.push_back(test.sign);
  }
}

void find_open_start(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  const auto is_open_from_the_run = [](const TimeTest& test) {
    const Anchor* anchor = test.anchor();
    return anchor != nullptr && anchor->kind == Anchor::Kind::kInput && !anchor->is_watermark() &&
           hints_at(Hint::kRun, anchor->name) && test.from->inclusive && !test.has_end;
  };
  if (loaded.arrival.appends && loaded.arrival.is_incremental_model && !tests.empty() &&
      std::ranges::all_of(tests, is_open_from_the_run) && !loaded.reads_stored_rows() &&
      !loaded.feed.has_day_of_the_run())
    facts.repetition = {Repetition::Cause::kNoEnd, tests[0].test->source};
}

}  // namespace prunelint
