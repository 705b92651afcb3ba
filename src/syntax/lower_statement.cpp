// DML and the procedural language.
#include "syntax/lowering.h"
#include "text/source_file.h"

namespace prunelint {

using ast::Marker;
using ast::MergeClause;

ast::Statement Lowering::step(const G::StepContext& node) {
  const ParseNode& inner = *node.last_child;
  const bool terminated = inner.last().type == G::SEMICOLON;
  ast::Statement result{
      text_between(node.first(), *(&inner.last() - (terminated ? 1 : 0))), inner.first().text, {}};
  if (const auto* plain = inner.as<G::StatementContext>()) {
    if (plain->child<G::QueryContext>() != nullptr) result.kind = "query";
    result.body = statement(*plain);
  } else if (const auto* created = inner.as<G::CreateContext>()) {
    result.body = create(*created);
  } else {
    result.body = marker(inner);
  }
  return result;
}

Lowering::Body Lowering::statement(const G::StatementContext& node) {
  const ParseNode& inner = *node.first_child;
  if (inner.as<G::QueryContext>() != nullptr) return ast::Reading{query(&inner), nullptr};
  switch (node.first().type) {
    case G::MERGE: return merge(*inner.as<G::MergeContext>());
    case G::UPDATE:
    case G::DELETE_: return change(inner);
    case G::INSERT: return insert(*inner.as<G::InsertContext>());
    case G::TRUNCATE: return ast::Truncate{table_name(inner.child<G::PathContext>())};
    case G::DECLARE:
    case G::SET: return set_variables(inner);
    case G::EXECUTE: return execute_immediate(*inner.as<G::ExecuteImmediateContext>());
    case G::CALL: return ast::Call{table_name(inner.child<G::PathContext>()).text, arguments(&inner)};
    case G::LOAD: return ast::Call{};
    case G::ALTER: return alter(*inner.as<G::AlterContext>());
    case G::DROP:
      if (const auto* table = inner.child<G::PathContext>()) return ast::DropTable{table_name(table)};
      return ast::Reading{};
    case G::ASSERT:
    case G::EXPORT:
      return ast::Reading{query(inner.child<G::QueryContext>()), expr(inner.child<G::ExprContext>())};
    default: break;
  }
  if (inner.as<G::SkippedContext>() != nullptr) return ast::Reading{};
  return marker(inner);
}

Marker Lowering::marker(const ParseNode& node) {
  Marker result;
  result.conditions = exprs(&node);
  const size_t keyword = node.first().type;
  if (node.as<G::TransactionContext>() != nullptr) {
    result.kind = keyword == G::BEGIN ? Marker::Kind::kBeginTransaction : Marker::Kind::kEndTransaction;
    if (keyword == G::ROLLBACK) result.kind = Marker::Kind::kRollback;
  } else if (node.as<G::BranchStartContext>() != nullptr) {
    result.kind = keyword == G::IF || keyword == G::CASE ? Marker::Kind::kBranch : Marker::Kind::kNextBranch;
  } else if (node.as<G::BlockStartContext>() != nullptr) {
    result.kind = keyword == G::BEGIN ? Marker::Kind::kBegin : Marker::Kind::kLoop;
  } else if (keyword == G::RETURN) {
    result.kind = Marker::Kind::kReturn;
  } else {
    result.kind = node.as<G::JumpContext>() != nullptr ? Marker::Kind::kJump : Marker::Kind::kEnd;
  }
  if (const auto* rows = node.child<G::QueryContext>()) {
    result.variables = list<ast::TypedName>({{alias(node.child<G::NameContext>()), Type::kOther}});
    result.conditions = list<const ast::Expr*>({subquery(ast::Kind::kOther, rows->source(), query(rows))});
  }
  return result;
}

ast::FromItem Lowering::target(const ParseNode& node) {
  ast::FromItem item;
  item.table = table_name(node.child<G::PathContext>());
  const auto* name = node.child<G::AliasContext>();
  item.alias = alias(name);
  item.source = name == nullptr ? item.table.source : spanning(item.table.source, name->source());
  return item;
}

ast::List<ast::Assignment> Lowering::assignments(const ParseNode& node) {
  return each<G::SetItemContext>(&node, [this](const G::SetItemContext& item) {
    const ParseNode& written = *item.first_child;
    const ast::Expr* column = operand(*written.as<G::OperandContext>());
    if (&written.last() == &item.last() && !column->traits.hole)
      throw Malformed{(&item.last() + 1)->text, "`=`"};
    const bool named = column->kind == ast::Kind::kName && !column->traits.hole;
    return ast::Assignment{named ? column->text : std::string_view(), expr(item.child<G::ExprContext>())};
  });
}

ast::Merge Lowering::merge(const G::MergeContext& node) {
  return {target(node), from_item(*node.child<G::FromItemContext>()), expr(node.child<G::ExprContext>()),
          each<G::MergeClauseContext>(&node, [this](const auto& clause) { return merge_clause(clause); })};
}

MergeClause Lowering::merge_clause(const G::MergeClauseContext& node) {
  MergeClause clause;
  const auto* condition = node.child<G::ExprContext>();
  const auto& action = *static_cast<const Lexeme*>(node.action);
  clause.head = text_between(node.first(), *((condition != nullptr ? &condition->first() : &action) - 2));
  clause.condition = expr(condition);
  clause.source = node.source();
  if (node.negated != nullptr) {
    clause.when = type_of(node.side) == G::SOURCE ? MergeClause::When::kNotMatchedBySource
                                                  : MergeClause::When::kNotMatched;
  } else if (node.side != nullptr) {
    throw Malformed{(&node.first() + 2)->text, "`THEN` or `AND`"};
  }
  const bool must_insert = clause.when == MergeClause::When::kNotMatched;
  if (must_insert != (action.type == G::INSERT)) {
    throw Malformed{action.text, must_insert ? "`INSERT`" : "`UPDATE` or `DELETE`"};
  }
  if (!must_insert) {
    clause.action = action.type == G::UPDATE ? MergeClause::Action::kUpdate : MergeClause::Action::kDelete;
    clause.assignments = assignments(node);
    return clause;
  }
  clause.action = MergeClause::Action::kInsert;
  const ast::List<std::string_view> columns = names(node.child<G::NameListContext>());
  const auto* row = node.child<G::RowContext>();
  clause.by_position = columns.empty();
  size_t position = 0;
  clause.assignments = each<G::CellContext>(row, [&](const G::CellContext& cell) {
    const std::string_view column = position < columns.size() ? columns[position++] : std::string_view();
    return ast::Assignment{column, expr(cell.child<G::ExprContext>())};
  });
  return clause;
}

ast::Change Lowering::change(const ParseNode& node) {
  return {node.first().type == G::DELETE_, target(node), assignments(node),
          from_clause(node.child<G::FromClauseContext>()), expr(node.child<G::ExprContext>())};
}

ast::Insert Lowering::insert(const G::InsertContext& node) {
  // Only subqueries among VALUES matter, but every cell is lowered so that its syntax is checked.
  std::vector<const ast::Expr*> values;
  for (const auto& row : node.all<G::RowContext>()) collect_nested(row, values);
  return {table_name(node.child<G::PathContext>()), names(node.child<G::NameListContext>()),
          query(node.child<G::QueryContext>()), arena_.copy(values)};
}

ast::SetVariables Lowering::set_variables(const ParseNode& node) {
  ast::SetVariables result;
  result.declares = node.first().type == G::DECLARE;
  result.value = expr(node.child<G::ExprContext>());
  if ((&node.first() + 1)->type == G::SYSTEM_VARIABLE) {
    result.variables = list<ast::TypedName>({{(&node.first() + 1)->text, Type::kOther}});
    return result;
  }
  const Type declared = type(node.child<G::TypeContext>());
  result.variables = each<G::NameContext>(
      &node, [declared](const G::NameContext& name) { return ast::TypedName{alias(&name), declared}; });
  return result;
}

ast::ExecuteImmediate Lowering::execute_immediate(const G::ExecuteImmediateContext& node) {
  return {expr(node.child<G::ExprContext>()), names(&node),
          each<G::AliasedContext>(
              &node, [this](const G::AliasedContext& given) { return expr(given.child<G::ExprContext>()); })};
}

}  // namespace prunelint
