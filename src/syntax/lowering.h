// Lowers the generated parser's tree to the AST. The methods are defined in lower_*.cpp.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "BigQuery.h"
#include "syntax/arena.h"
#include "syntax/statement.h"

namespace prunelint {

using G = grammar::BigQuery;

// This is thrown for invalid SQL that the grammar accepts in order to keep its lookahead short.
struct Malformed {
  std::string_view where;
  std::string_view expected;
};

inline size_t type_of(const antlr4::Token* token) {
  return token == nullptr ? 0 : static_cast<const Lexeme*>(token)->type;
}

inline std::string_view unquoted(const Lexeme& name) {
  return name.type == G::QUOTED_NAME ? name.text.substr(1, name.text.size() - 2) : name.text;
}

class Lowering {
 public:
  explicit Lowering(Arena& arena) : arena_(arena) {}

  ast::Statement step(const G::StepContext& node);
  const ast::Expr* expr(const G::ExprContext* node);

 private:
  using Exprs = ast::List<const ast::Expr*>;
  using Body = decltype(ast::Statement::body);
  struct Pipeline;

  // Converts each child of the rule `Context` into one AST element.
  template <typename Context, typename Convert>
  auto each(const ParseNode* node, Convert convert) {
    using Element = decltype(convert(std::declval<const Context&>()));
    if (node == nullptr) return ast::List<Element>();
    const std::span<Element> result = arena_.array<Element>(node->all<Context>().size());
    auto out = result.begin();
    for (const Context& child : node->all<Context>()) *out++ = convert(child);
    return ast::List<Element>(result);
  }

  template <typename T>
  ast::List<T> list(std::initializer_list<T> items) {
    return arena_.copy(ast::List<T>(items.begin(), items.size()));
  }

  // lower_expr.cpp
  ast::Expr* make(ast::Kind kind, std::string_view source, Exprs children = {});
  ast::Expr* lower(const G::ExprContext& node);
  ast::Expr* junction(ast::Kind kind, Exprs operands);
  ast::Expr* predicate(const G::PredicateContext& node);
  ast::Expr* test(const ast::Expr* left, const G::TestContext& node);
  ast::Expr* membership(const ast::Expr* left, const G::CandidatesContext& node, std::string_view source);
  ast::Expr* value(const G::ValueContext& node);
  ast::Expr* arithmetic(const ParseNode*& next, int level);
  Exprs exprs(const ParseNode* node);

  // lower_operand.cpp
  ast::Expr* operand(const G::OperandContext& node);
  ast::Expr* dotted_name(const Lexeme& first, const Lexeme& last);
  ast::Expr* name_or_call(const G::OperandContext& node, const Lexeme& head, const ParseNode*& suffix);
  ast::Expr* literal(const Lexeme& head);
  ast::Expr* column_named(std::string_view name, std::string_view source);
  ast::Expr* parenthesized(const G::ParenthesizedContext& node);
  ast::Expr* compound(const G::CompoundContext& node);
  ast::Expr* case_expr(const G::CaseExprContext& node);
  ast::Expr* call(std::string_view name, std::string_view source, const G::CallSuffixContext& node);
  ast::Expr* subquery(ast::Kind kind, std::string_view source, const ast::Query* body, Exprs children = {});
  const ast::Expr* argument(const G::ArgumentContext& node);
  Exprs arguments(const ParseNode* node);
  void collect_nested(const ParseNode& node, std::vector<const ast::Expr*>& out);
  ast::WindowSpec window(const G::WindowContext& node);

  // lower_query.cpp
  const ast::Query* query(const ParseNode* node);
  const ast::Query* with_tail(const ast::Query* first, const G::QueryTailContext& tail);
  ast::Query* query_of(const ast::Select& body, std::string_view source);
  ast::Query* enclose(const ast::Query* inner);
  ast::Query* set_operation(const G::SetOperatorContext& node,
                            const std::vector<const ast::Query*>& operands);
  const ast::Query* select(const G::SelectContext& node);
  ast::Select select_list(const G::SelectListContext& node);
  ast::Select select_star(ast::List<ast::FromItem> from);
  ast::SelectItem select_item(const G::SelectItemContext& node);
  void group_by(const G::GroupByContext* node, ast::Select& body);
  ast::List<ast::WindowSpec> windows(const G::WindowClauseContext* node);
  ast::List<ast::Cte> ctes(const G::WithClauseContext* node);

  // lower_from.cpp
  ast::List<ast::FromItem> from_clause(const G::FromClauseContext* node);
  ast::FromItem from_item(const G::FromItemContext& node);
  ast::FromItem nested_from_item(const G::FromItemContext& node);
  static ast::Join join_kind(const G::JoinContext& node);
  void join_condition(const G::JoinConditionContext& node, ast::FromItem& item);
  ast::TableName table_name(const G::PathContext* node);
  static std::string_view alias(const ParseNode* node);
  ast::List<std::string_view> names(const ParseNode* node);

  // lower_pipe.cpp
  const ast::Query* pipes(const ast::Query* input, const G::QueryTailContext& tail);
  void pipe(const G::PipeContext& node, Pipeline& pipeline);
  void pipe_projection(const G::PipeContext& node, Pipeline& pipeline);
  void pipe_aggregate(const G::PipeContext& node, Pipeline& pipeline);
  ast::Query* finish(Pipeline& pipeline, ast::Select body);
  ast::Query* finish(Pipeline& pipeline);

  // lower_statement.cpp
  Body statement(const G::StatementContext& node);
  ast::Marker marker(const ParseNode& node);
  ast::Merge merge(const G::MergeContext& node);
  ast::MergeClause merge_clause(const G::MergeClauseContext& node);
  ast::Change change(const ParseNode& node);
  ast::Insert insert(const G::InsertContext& node);
  ast::FromItem target(const ParseNode& node);
  ast::List<ast::Assignment> assignments(const ParseNode& node);
  ast::SetVariables set_variables(const ParseNode& node);
  ast::ExecuteImmediate execute_immediate(const G::ExecuteImmediateContext& node);

  // lower_ddl.cpp
  Body create(const G::CreateContext& node);
  ast::CreateTable create_table(const ParseNode& node);
  Body alter(const G::AlterContext& node);
  ast::List<ast::Option> options(const G::OptionListContext* node);
  static Type type(const G::TypeContext* node);

  Arena& arena_;
};

}  // namespace prunelint
