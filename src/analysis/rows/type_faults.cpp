#include <algorithm>

#include "analysis/names/binder.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/upstream.h"
#include "analysis/rows/faults.h"
#include "catalog/calendar.h"
#include "text/ascii.h"

// Finds dates and times that BigQuery refuses, by the signatures in Google's reference.
namespace prunelint {
namespace {

using ast::Expr;

bool makes_its_type(const Expr& value) {
  const Builtin builtin = value.function.builtin;
  return value.kind == ast::Kind::kCast || value.kind == ast::Kind::kExtract ||
         (is_time_function(builtin) && builtin != Builtin::kAdd && builtin != Builtin::kSubtract &&
          builtin != Builtin::kTruncate);
}

class TypeSearch {
 public:
  TypeSearch(Graph& graph, RefusedParts& facts) : graph_(graph), facts_(facts) {}

  void look_at(const Expr* value, Scope& scope) {
    if (value == nullptr) return;
    has_part(*value, [&](const Expr& part) {
      const bool compares = part.kind == ast::Kind::kCompare || part.kind == ast::Kind::kBetween ||
                            part.kind == ast::Kind::kInList;
      for (size_t index = 1; compares && index < part.children.size(); ++index) {
        if (check_operands(part, part[0], part[index], scope)) break;
      }
      if (part.kind == ast::Kind::kCall && part.arity >= 2 && part.over == nullptr) check_call(part, scope);
      if (part.kind == ast::Kind::kArithmetic) check_sum(part, scope);
      check_choice(part, scope);
      return false;
    });
  }

 private:
  // The column of a table that hands its type to the value, if one does.
  const Column* typed_by(const Expr& value, Scope& scope) {
    const Descent descent(graph_);
    if (const Column* only = value.kind == ast::Kind::kScalarQuery ? only_column(graph_, value) : nullptr)
      return typed_by(*only);
    if (const Binding& binding = resolve(graph_, value, scope); binding.is_column())
      return typed_by(*binding.ref.column);

    for (const Expr* child : makes_its_type(value) ? ast::List<const Expr*>() : value.children) {
      if (const Column* column = typed_by(*child, scope)) return column;
    }
    return nullptr;
  }

  const Column* typed_by(const Column& column) {
    const Column& origin = origin_of(graph_, column);
    if (origin.value != nullptr) return typed_by(*origin.value, *origin.owner->scope);
    const auto is_typed = [](const Column* branch) {
      return branch != nullptr && branch->type.value_or(Type::kUnknown) != Type::kUnknown;
    };
    if (const auto branch = std::ranges::find_if(origin.branches, is_typed); branch != origin.branches.end())
      return typed_by(**branch);
    return origin.owner->table != nullptr && is_typed(&origin) ? &origin : nullptr;
  }

  // Documentation may be wrong, a migration may change a type, and a partitioning by TIMESTAMP_TRUNC takes a
  // DATETIME too.
  bool is_firm(const Expr& value, Scope& scope, bool tells_instants_apart) {
    const auto [behind, within] = value_behind(graph_, value, scope);
    const auto is_guessed = [this, at = within](const Expr& part) {
      const Variable* variable = resolve(graph_, part, *at).variable;
      return variable != nullptr && !variable->is_typed;
    };
    if (!makes_its_type(*behind) && has_part(*behind, is_guessed)) return false;
    const Column* column = typed_by(value, scope);
    if (column == nullptr || column->name.starts_with('_')) return true;
    const Table& table = *column->owner->table->facts;
    if (const TableColumn* declared = table.column(column->name))
      return !declared->is_described && !table.is_altered;
    const Type defined = upstream_of(graph_, *column).type;
    return defined != Type::kUnknown ? defined == column->type : !tells_instants_apart;
  }

  // A literal and a parameter take the type that is needed.
  bool is_text(const Expr& value, Scope& scope) {
    const Expr& behind = *value_behind(graph_, value, scope).first;
    return behind.calls(Builtin::kFormatTime) || (behind.kind == ast::Kind::kCast && behind[0].traits.name) ||
           (behind.kind == ast::Kind::kName && resolve(graph_, value, scope).is_column());
  }

  bool check_operands(const Expr& test, const Expr& left, const Expr& right, Scope& scope) {
    const Type first = type_of(graph_, left, scope);
    const Type second = first != Type::kUnknown ? type_of(graph_, right, scope) : first;
    const auto refuses = [&](Type time, Type other, const Expr& value) {
      if (!is_temporal(time)) return false;
      if (is_temporal(other)) return (time == Type::kTimestamp) != (other == Type::kTimestamp);
      return other == Type::kString && is_text(value, scope);
    };
    if (!refuses(first, second, right) && !refuses(second, first, left)) return false;
    const bool is_subtle = first != Type::kDate && second != Type::kDate;
    if (!is_firm(left, scope, is_subtle) || !is_firm(right, scope, is_subtle)) return false;
    TypeMismatch& found = facts_.type_mismatches.emplace_back(TypeMismatch{test.source, first, second});
    // Moving a start to midnight keeps its meaning. An equality or an end would need the whole day.
    const Expr& civil = first == Type::kTimestamp ? right : left;
    const ast::Compare how = &civil == &right ? test.compare : flipped(test.compare);
    if (test.kind == ast::Kind::kCompare && is_temporal(first) && is_temporal(second) && !civil.traits.name &&
        (how == ast::Compare::kGe || how == ast::Compare::kLt))
      found.civil = civil.source;
    return true;
  }

  void check_unit(const Expr& whole, const Expr& time, std::string_view unit, Scope& scope) {
    const std::optional<TimeUnit> grain = grain_named(unit);
    const Type type = grain ? type_of(graph_, time, scope) : Type::kUnknown;
    const bool is_too_long =
        type == Type::kTimestamp && !whole.calls(Builtin::kTruncate) &&
        (*grain >= TimeUnit::kMonth || (whole.kind == ast::Kind::kCall && *grain > TimeUnit::kDay));
    const bool is_too_short =
        type == Type::kDate && whole.function.family == Type::kDate && *grain < TimeUnit::kDay;
    if ((is_too_long || is_too_short) && is_firm(time, scope, is_too_long))
      facts_.type_mismatches.push_back({whole.source, type, Type::kUnknown, unit});
  }

  void check_call(const Expr& call, Scope& scope) {
    const bool moves = call.calls(Builtin::kAdd) || call.calls(Builtin::kSubtract);
    if ((moves && call[1].kind == ast::Kind::kInterval) || call.calls(Builtin::kTruncate))
      check_unit(call, call[0], call[1].text, scope);
    if (call.calls(Builtin::kDifference) && call.arity == 3 &&
        !check_operands(call, call[0], call[1], scope) &&
        type_of(graph_, call[0], scope) == type_of(graph_, call[1], scope))
      check_unit(call, call[0], call[2].text, scope);
  }

  // The values that COALESCE, IF, CASE or LEAST choose from need a common type.
  void check_choice(const Expr& choice, Scope& scope) {
    const bool chooses = choice.kind == ast::Kind::kCase || choice.calls(Builtin::kCoalesce) ||
                         choice.calls(Builtin::kIf) || choice.calls(Builtin::kLeastOrGreatest);
    const size_t first = choice.calls(Builtin::kIf) ? 1 : 0;
    for (size_t index = first + 1; chooses && index < choice.arity; ++index) {
      if (check_operands(choice, choice[first], choice[index], scope)) return;
    }
  }

  void check_sum(const Expr& sum, Scope& scope) {
    if (sum[1].op != ast::Operator::kPlus && sum[1].op != ast::Operator::kMinus) return;
    if (sum[1].kind == ast::Kind::kInterval) check_unit(sum, sum[0], sum[1].text, scope);
    const Type type = sum[1].kind == ast::Kind::kInteger ? type_of(graph_, sum[0], scope) : Type::kUnknown;
    if (is_temporal(type) && type != Type::kDate && !sum[0].calls(Builtin::kAdd) &&
        !sum[0].calls(Builtin::kSubtract) && !sum[0].calls(Builtin::kTruncate) &&
        is_firm(sum[0], scope, false))
      facts_.type_mismatches.push_back({sum.source, type, Type::kInt64});
  }

  Graph& graph_;
  RefusedParts& facts_;
};

}  // namespace

void find_unfit_partitioning(const LoadedRows& loaded, RefusedParts& facts) {
  const Partitioning* partitions = loaded.table.facts->partitions();
  if (partitions == nullptr || !partitions->is_date_of_column || !loaded.placement.is_generated) return;
  const Column* column = find_column(loaded.graph(), loaded.rows, partitions->column);
  const Column* origin = column != nullptr ? &origin_of(loaded.graph(), *column) : nullptr;
  if (origin != nullptr && origin->value != nullptr && makes_its_type(*origin->value) &&
      type_of(loaded.graph(), *origin->value, *origin->owner->scope) == Type::kDate)
    facts.type_mismatches.push_back(
        {.at = origin->value->source, .type = Type::kDate, .partition_column = partitions->column});
}

void find_type_mismatches(Graph& graph, const Relation& statement, std::string_view source,
                          RefusedParts& facts) {
  TypeSearch search(graph, facts);
  search.look_at(statement.scope->where, *statement.scope);
  for (const ast::MergeClause& clause :
       statement.merge != nullptr ? statement.merge->clauses : ast::List<ast::MergeClause>())
    search.look_at(clause.condition, clause_scope(statement, clause));
  for (const Relation* select : graph.selects) {
    if (!lies_within(select->query->source, source)) continue;
    for (const Expr* test : conditions_of(*select->scope)) search.look_at(test, *select->scope);
    for (const ast::SelectItem& item : select->select->items) search.look_at(item.value, *select->scope);
    for (const Expr* late : {select->select->having, select->select->qualify}) {
      if (late != nullptr) search.look_at(late, *select->output_scope);
    }
  }
}

}  // namespace prunelint
