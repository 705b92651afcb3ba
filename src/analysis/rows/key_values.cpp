#include <algorithm>
#include <unordered_set>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/plan/anti_joins.h"
#include "analysis/plan/timeline.h"
#include "analysis/remedies/remedies.h"
#include "analysis/rows/describe.h"
#include "analysis/rows/faults.h"
#include "analysis/windows/flow.h"
#include "text/ascii.h"

// Finds the parts of a match that cannot work: values that never equal a stored one, and subqueries.
namespace prunelint {
namespace {

using ast::Expr;
using ValueOrigin = UnmatchedValue::Origin;
using Found = std::optional<std::pair<ValueOrigin, std::string_view>>;

bool chooses(const Expr& value) {
  return value.kind == ast::Kind::kCase || value.calls(Builtin::kIf) || value.calls(Builtin::kCoalesce);
}

// Follows a value to where it is made, through whatever hands its trouble on.
class OriginSearch {
 public:
  enum class Trouble : uint8_t { kChanges, kIsNull };

  OriginSearch(Context& context, Trouble trouble)
      : context_(context), graph_(context.graph), trouble_(trouble) {}

  Found in(const Expr& value, Scope& scope) {
    const Descent descent(graph_);
    if (const Binding& binding = resolve(graph_, value, scope); binding.is_column())
      return in(binding.ref, scope, value.source);
    return trouble_ == Trouble::kChanges ? changing(value, scope) : null_in(value, scope);
  }

  Found in(const ColumnRef& ref, Scope& scope, std::string_view at) {
    if (trouble_ == Trouble::kIsNull && !window_of(context_, ref, scope).admits_null) return std::nullopt;
    if (trouble_ == Trouble::kIsNull && ref.source != nullptr && ref.source->null_extended)
      return {{ValueOrigin::kOuterJoin, at}};
    return in(*ref.column, at);
  }

 private:
  Found in(const Column& column, std::string_view at) {
    const Descent descent(graph_);
    if (!seen_.insert(&column).second) return std::nullopt;
    if (column.value != nullptr) return in(*column.value, *column.owner->scope);
    if (column.input.column != nullptr) return in(column.input, *column.owner->scope, at);
    for (const Column* branch : column.branches) {
      if (Found found = branch != nullptr ? in(*branch, at) : std::nullopt) return found;
    }
    return std::nullopt;
  }

  Found in_any(ast::List<const Expr*> values, Scope& scope) {
    for (const Expr* value : values) {
      if (Found found = in(*value, scope)) return found;
    }
    return std::nullopt;
  }

  Found changing(const Expr& value, Scope& scope) {
    if (value.calls(Builtin::kVolatile)) return {{ValueOrigin::kRandom, value.source}};
    if (value.calls(Builtin::kCurrent) && value.function.family != Type::kDate)
      return {{ValueOrigin::kClock, value.source}};
    // The day or the hour of a run is the key of a snapshot.
    const bool may_cut = value.kind == ast::Kind::kExtract || value.type == Type::kDate ||
                         value.calls(Builtin::kLeastOrGreatest) ||
                         (is_time_function(value.function.builtin) && !value.calls(Builtin::kToUnix)) ||
                         same_name(value.text, "SUBSTR") || same_name(value.text, "LEFT");
    const bool hands_on = value.kind == ast::Kind::kCall || value.kind == ast::Kind::kCast ||
                          value.kind == ast::Kind::kArithmetic;
    // A fallback for NULL is what a surrogate key puts around each of its columns.
    if (value.calls(Builtin::kCoalesce) && value.arity > 0) return in(value[0], scope);
    return hands_on && !may_cut && !chooses(value) && value.over == nullptr ? in_any(value.children, scope)
                                                                            : std::nullopt;
  }

  Found null_in(const Expr& value, Scope& scope) {
    if (value.kind == ast::Kind::kNull) return {{ValueOrigin::kNull, value.source}};
    if (value.safe || (value.kind == ast::Kind::kCall && same_name(value.text, "NULLIF")))
      return {{ValueOrigin::kSafeCall, value.source}};
    if (value.calls(Builtin::kCoalesce) || value.traits.aggregate || value.traits.window) return std::nullopt;
    if (chooses(value)) {
      const auto null = std::ranges::find(value.children.first(value.arity), ast::Kind::kNull, &Expr::kind);
      return null != value.children.first(value.arity).end() ? Found({ValueOrigin::kNull, value.source})
                                                             : std::nullopt;
    }
    const bool hands_on =
        value.kind == ast::Kind::kCast || value.kind == ast::Kind::kArithmetic ||
        value.calls(Builtin::kConcat) || is_time_function(value.function.builtin) ||
        (value.kind == ast::Kind::kCall && value.arity == 1 && !same_name(value.text, "TO_JSON_STRING"));
    return hands_on ? in_any(value.children, scope) : std::nullopt;
  }

  Context& context_;
  Graph& graph_;
  Trouble trouble_;
  std::unordered_set<const Column*> seen_;
};

// `t.hits = s.hits` on a count that still grows, and `DATE(t.updated_at) = DATE(s.updated_at)` beside an
// UPDATE of `updated_at`.
std::optional<UnmatchedValue> changing_with_rows(const LoadedRows& loaded, const KeyPart& part,
                                                 const Load& load) {
  const plan::Term& sent = loaded.plan().term_of(*part.sent, *loaded.statement.scope);
  const bool can_grow = std::ranges::none_of(load.batch, &BatchFilter::has_end) &&
                        std::ranges::none_of(load.batch, &BatchFilter::starts_after_watermark);
  if (sent.kind == plan::Term::Kind::kFigure && can_grow && !load.batch.empty() &&
      (sent.expr->calls(Builtin::kCount) || sent.expr->calls(Builtin::kOtherAggregate)))
    return UnmatchedValue{ValueOrigin::kFigure, std::string(part.name), part.test->source};
  const plan::Timeline line = plan::timeline_of(loaded.context, sent, loaded.plan().top());
  if (loaded.placement.is_generated || load.key.size() < 2 || cut_of(line.steps) == TimeUnit::kMicrosecond ||
      loaded.update_of(*line.base) != plan::Update::kReplaced)
    return std::nullopt;
  const TimeColumn time = plan::time_column_of(loaded.context, sent, loaded.plan().top(), part.name);
  if (time.role != TimeColumn::Role::kChange) return std::nullopt;
  return UnmatchedValue{ValueOrigin::kTimeOfChange, std::string(part.name), part.test->source, false,
                        time.role_basis};
}

bool is_required(const Table& table, std::string_view column) {
  return std::ranges::any_of(table.required,
                             [column](const std::string& name) { return same_name(name, column); });
}

}  // namespace

void find_unmatched_values(const LoadedRows& loaded, Load& load) {
  using Trouble = OriginSearch::Trouble;
  const Table& table = *loaded.table.facts;
  for (const KeyPart& part : loaded.key()) {
    const auto note = [&](Trouble trouble, std::optional<UnmatchedValue>& fault) {
      if (const Found found =
              fault ? std::nullopt
                    : OriginSearch(loaded.context, trouble).in(*part.sent, *loaded.statement.source_scope))
        fault = {found->first, std::string(part.name), found->second};
    };
    note(Trouble::kChanges, load.unstable_key);
    if (!load.unstable_key) load.unstable_key = changing_with_rows(loaded, part, load);
    if (!part.matches_null && !is_required(table, part.name)) note(Trouble::kIsNull, load.nullable_key);
  }
  // A key need not match where `NOT EXISTS (SELECT ... FROM this ...)` keeps the stored rows out of the
  // batch.
  const auto is_by_other_columns = [&load](const plan::AntiJoin& test) {
    return std::ranges::none_of(test.compared, [&load](const Column* each) {
      return same_name(each->name, load.unstable_key->column);
    });
  };
  if (load.unstable_key &&
      std::ranges::any_of(plan::anti_joins_with(loaded.plan(), loaded.table), is_by_other_columns))
    load.unstable_key.reset();
  const std::optional<TargetWindow>& replaced = loaded.arrival.replaced;
  if (!replaced || load.nullable_key || is_required(table, replaced->column) ||
      (replaced->window.admits_null && !replaced->window.is_from_batch) ||
      !loaded.feed.window_for(replaced->column, InsertedValues::Rows::kInserted).admits_null)
    return;
  Column* column = loaded.feed.only_value_for(replaced->column).second;
  if (column == nullptr) return;
  if (const Found found =
          OriginSearch(loaded.context, Trouble::kIsNull).in({nullptr, column}, *loaded.statement.scope, {}))
    load.nullable_key = {found->first, replaced->column, found->second, true};
}

void find_subquery_in_on(const LoadedRows& loaded, const Read& target, RefusedParts& facts) {
  Graph& graph = loaded.graph();
  Scope& scope = *loaded.statement.scope;
  for (const Expr* test : conjuncts(scope.where)) {
    const Expr* subquery = nullptr;
    const auto reads_a_table = [&](const Expr& part) {
      subquery = &part;
      return part.query != nullptr && graph.subqueries.at(part.query).relation->reads_tables;
    };
    const bool is_the_bound =
        target.cause == Cause::kSubquery && !target.span.empty() && lies_within(target.span, test->source);
    if (!test->traits.query || is_the_bound || !has_part(*test, reads_a_table)) continue;
    Judgement place{.test = test, .scope = &scope};
    if (subquery->kind == ast::Kind::kScalarQuery) place.value = subquery;
    Read tested{.layout = target.layout,
                .column = test->children.empty() ? "" : std::string((*test)[0].text)};
    facts.subquery_in_on = {subquery->source, lift_subquery(loaded.context, place, tested, loaded.placement)};
    return;
  }
}

}  // namespace prunelint
