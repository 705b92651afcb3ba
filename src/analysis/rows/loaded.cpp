#include "analysis/rows/loaded.h"

#include <algorithm>

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/purpose.h"
#include "catalog/table_name.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;

bool tells_of_the_run(Graph& graph, const plan::Term* term) {
  const Expr* value = term->expr;
  return value != nullptr && (value->calls(Builtin::kCurrent) || value->calls(Builtin::kVolatile) ||
                              value->kind == ast::Kind::kParameter || value->traits.hole ||
                              value->templated || resolve(graph, *value, *term->scope).variable != nullptr);
}

// Something else moves a mark such as `NOT is_processed` or `state = 'new'` between runs.
bool may_pick_waiting_rows(const plan::Test& test) {
  const auto is_mark = [](const Expr& part) {
    const bool is_one_word = part.kind == ast::Kind::kString && std::ranges::all_of(part.text, is_word_char);
    return (part.kind == ast::Kind::kName || is_one_word) && hints_at(Hint::kProgress, part.text);
  };
  return (!test.comparison || test.is_equality() || test.comparison->how == Compare::kNe) &&
         has_part(*test.written, is_mark);
}

bool may_hold_one_batch(const Relation& scan) {
  const Table& facts = *scan.table->facts;
  return scan.table->staging || facts.rebuilt || facts.built_by || facts.is_opaque_view ||
         last_part(scan.table_name).find('{') != std::string_view::npos;
}

}  // namespace

std::vector<KeyPart> LoadedRows::key() const {
  return target != nullptr ? key_of(graph(), *statement.scope, *target) : std::vector<KeyPart>();
}

bool LoadedRows::updates_with(const plan::Term& value) const {
  plan::Terms written;
  for (const ast::MergeClause& clause : statement.merge->clauses) {
    for (const ast::Assignment& assignment : clause.assignments) {
      if (clause.when == ast::MergeClause::When::kMatched && assignment.value != nullptr)
        written.push_back(&plan().term_of(*assignment.value, *statement.matched_scope));
    }
  }
  if (placement.is_generated) {
    for (const auto& [name, term] : plan().outputs()) {
      if (placement.regions->updates.has(name)) written.push_back(term);
    }
  }
  return std::ranges::count(plan::terms_behind(std::move(written)), &value) > 0;
}

bool LoadedRows::adds_to_stored(const ast::MergeClause& clause) const {
  return std::ranges::any_of(clause.assignments, [this](const ast::Assignment& assignment) {
    std::vector<ColumnRef> named;
    if (assignment.value != nullptr)
      collect_columns(graph(), *assignment.value, *statement.matched_scope, named);
    return std::ranges::count(named, target, &ColumnRef::source) > 0;
  });
}

bool LoadedRows::absorbs_repeats() const {
  if (arrival.replaced) return arrival.replaced->window.observed;
  return !key().empty() &&
         std::ranges::none_of(statement.merge->clauses, [this](const ast::MergeClause& clause) {
           return clause.when == ast::MergeClause::When::kMatched && adds_to_stored(clause);
         });
}

bool LoadedRows::replaces_matches() const {
  return target != nullptr &&
         std::ranges::any_of(statement.merge->clauses, [&](const ast::MergeClause& clause) {
           return clause.when == ast::MergeClause::When::kMatched &&
                  clause.action == ast::MergeClause::Action::kUpdate && !adds_to_stored(clause);
         });
}

bool LoadedRows::reads_stored_rows() const {
  return std::ranges::any_of(graph().scans, [this](Relation* scan) {
    return scan->table == &table && (target == nullptr || scan != target->relation) && is_live(*scan) &&
           purpose_of(graph(), *scan) == Purpose::kRows;
  });
}

std::optional<Basis> LoadedRows::ignores_the_run() const {
  if (!rows.reads_tables || placement.regions->is_given_a_date) return std::nullopt;
  Basis basis = Basis::kShown;
  plan::Terms shaping;
  for (const plan::Node& node : plan().nodes()) {
    const auto* scan = node.as<plan::Scan>();
    const bool is_unseen =
        node.as<plan::Opaque>() != nullptr && (node.inputs.empty() || node.written_in->limited);
    if (is_unseen || (scan != nullptr && (scan->table->table == &table || may_hold_one_batch(*scan->table))))
      return std::nullopt;
    if (const auto* unnest = node.as<plan::Unnest>(); unnest != nullptr && unnest->elements != nullptr)
      shaping.push_back(unnest->elements);
    for (const plan::Test& test : node.tests()) {
      if (test.written->traits.query) return std::nullopt;
      if (may_pick_waiting_rows(test)) basis = Basis::kUnknown;
      shaping.push_back(test.core.term);
    }
  }
  for (const auto& output : plan().outputs()) shaping.push_back(output.second);
  const auto tells = [this](const plan::Term* term) { return tells_of_the_run(graph(), term); };
  return std::ranges::any_of(plan::terms_behind(std::move(shaping)), tells) ? std::nullopt
                                                                            : std::optional(basis);
}

std::vector<const Expr*> conditions_of(const Scope& scope) {
  std::vector<const Expr*> conditions = conjuncts(scope.where);
  for (const JoinCondition& join : scope.joins)
    std::ranges::copy(conjuncts(join.on), std::back_inserter(conditions));
  return conditions;
}

}  // namespace prunelint
