#include "analysis/plan/numbering.h"

#include <algorithm>
#include <array>
#include <bit>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "text/ascii.h"

namespace prunelint::plan {
namespace {

using ast::Expr;
using TermKind = Term::Kind;

TermKind kind_of(const Expr& expr, const Terms& inputs) {
  if (expr.over != nullptr) return TermKind::kAnalytic;
  if (expr.kind == ast::Kind::kCall && is_aggregate(expr.function.builtin)) return TermKind::kFigure;
  if (expr.kind == ast::Kind::kHole || expr.query != nullptr || expr.calls(Builtin::kVolatile))
    return TermKind::kHidden;
  const auto is_fixed = [](const Term* input) { return input->kind == TermKind::kFixed; };
  return std::ranges::all_of(inputs, is_fixed) ? TermKind::kFixed : TermKind::kComputed;
}

void add_identity(const void* part, std::string& signature) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(void*)>>(part);
  signature.append(bytes.begin(), bytes.end());
}

std::string operation_of(const Expr& expr) {
  std::string operation = {static_cast<char>(expr.kind), static_cast<char>(expr.compare),
                           static_cast<char>(expr.type), expr.negated || expr.is_distinct ? '!' : ' '};
  operation += expr.kind == ast::Kind::kString ? std::string(expr.text) : lower_case(expr.text);
  for (const Expr* child : expr.children) operation += static_cast<char>(child->op);
  // The tree does not hold the `.id` of `items[OFFSET(0)].id`, nor the text of a subquery.
  const bool has_tail = expr.kind == ast::Kind::kOther && !expr.children.empty() &&
                        lies_within(expr.children.back()->source, expr.source);
  if (has_tail) operation += expr.source.substr(span_in(expr.children.back()->source, expr.source).end);
  if (expr.query != nullptr || (expr.kind == ast::Kind::kOther && expr.children.empty()))
    operation += excerpt(expr.source, 400);
  return operation;
}

// `EXISTS (SELECT 1 FROM changes WHERE changes.day = sales.day)` tests `sales.day`, as IN would.
std::vector<const Expr*> tied_from_outside(Graph& graph, Scope* inside) {
  std::vector<const Expr*> values;
  for (const Expr* test : conjuncts(inside != nullptr ? inside->where : nullptr)) {
    if (test->kind != ast::Kind::kCompare || test->compare != ast::Compare::kEq) continue;
    for (const Expr* side : test->children) {
      std::vector<ColumnRef> named;
      collect_columns(graph, *side, *inside, named);
      const auto is_outer = [inside](const ColumnRef& each) {
        return inside->outer != nullptr && std::ranges::count(inside->outer->sources, each.source) > 0;
      };
      if (!named.empty() && std::ranges::all_of(named, is_outer)) values.push_back(side);
    }
  }
  return values;
}

}  // namespace

Term& Numbering::shared(std::string operation, Term term) {
  for (const Term* input : term.inputs) add_identity(input, operation);
  Term*& known = by_signature_[std::move(operation)];
  if (known == nullptr) known = &terms_.emplace_back(std::move(term));
  return *known;
}

Term& Numbering::of(Reading& reading, const Column& column) {
  if (const auto known = reading.terms.find(&column); known != reading.terms.end()) return *known->second;
  const Descent descent(graph_);
  graph_.spend();
  Term& term = defined_by(reading, column);
  reading.terms[&column] = &term;
  return term;
}

Term& Numbering::defined_by(Reading& reading, const Column& column) {
  if (reading.leaf != nullptr || column.is_base())
    return terms_.emplace_back(Term{.kind = TermKind::kColumn, .column = &column, .origin = reading.leaf});
  if (column.value != nullptr) return of(reading, *column.value, *column.owner->scope);
  if (column.input.column != nullptr) return referred_to(reading, column.input);
  if (column.branches.size() == 1 && column.branches[0] != nullptr)
    return of(*reading.operands[0], *column.branches[0]);
  Term merged{.kind = TermKind::kMerged, .column = &column};
  for (size_t place = 0; place < column.branches.size(); ++place) {
    const Column* branch = column.branches[place];
    merged.inputs.push_back(branch != nullptr ? &of(*reading.operands[place], *branch) : &shared("NULL", {}));
  }
  return terms_.emplace_back(std::move(merged));
}

Term& Numbering::referred_to(Reading& reading, const ColumnRef& ref) {
  if (ref.source == nullptr) return of(reading, *ref.column);
  if (const auto source = reading.sources.find(ref.source); source != reading.sources.end())
    return of(*source->second, *ref.column);
  // The column of a MERGE's target is no part of the rows.
  const bool is_unplaced = ref.source->relation->kind == Relation::Kind::kOpaque;
  std::string signature = "column";
  add_identity(&reading, signature);
  add_identity(ref.column, signature);
  return shared(std::move(signature),
                {.kind = is_unplaced ? TermKind::kColumn : TermKind::kFixed, .column = ref.column});
}

Term& Numbering::named_by(Reading& reading, const Expr& name, Scope& scope) {
  const Binding& binding = resolve(graph_, name, scope);
  if (binding.ref.column == nullptr || name.traits.hole) {
    // `TO_JSON_STRING(t)` takes a whole row.
    const bool is_hidden = binding.ref.source != nullptr || name.traits.hole;
    return shared("name " + lower_case(name.source),
                  {.kind = is_hidden ? TermKind::kHidden : TermKind::kFixed, .expr = &name, .scope = &scope});
  }
  Term& column = referred_to(reading, binding.ref);
  return binding.is_part
             ? shared("field " + lower_case(name.text), {TermKind::kComputed, {&column}, &name, &scope})
             : column;
}

Term& Numbering::computed_by(Reading& reading, const Expr& expr, Scope& scope) {
  Terms inputs;
  for (const Expr* child : expr.children) inputs.push_back(&of(reading, *child, scope));
  if (expr.kind == ast::Kind::kExists) {
    Scope* inside = graph_.subqueries.at(expr.query).relation->scope;
    for (const Expr* outer : tied_from_outside(graph_, inside))
      inputs.push_back(&of(reading, *outer, *inside));
  }
  const TermKind kind = kind_of(expr, inputs);
  std::string operation = operation_of(expr);
  if (kind == TermKind::kFigure || kind == TermKind::kAnalytic) add_identity(&reading, operation);
  if (kind == TermKind::kAnalytic || expr.calls(Builtin::kVolatile)) add_identity(&expr, operation);
  return shared(std::move(operation), {kind, std::move(inputs), &expr, &scope});
}

Term& Numbering::of(Reading& reading, const Expr& expr, Scope& scope) {
  if (const auto known = reading.terms.find(&expr); known != reading.terms.end()) return *known->second;
  const Descent descent(graph_);
  graph_.spend();
  Term& term =
      expr.kind == ast::Kind::kName ? named_by(reading, expr, scope) : computed_by(reading, expr, scope);
  reading.terms[&expr] = &term;
  return term;
}

}  // namespace prunelint::plan
