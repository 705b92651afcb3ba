// CREATE and ALTER.
#include "syntax/lowering.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::CreateTable;

// A misspelt TABLE must not pass as an object whose DDL is skipped.
bool names_object_kind(std::string_view word) {
  for (const std::string_view kind : {"SCHEMA", "DATABASE", "CAPACITY", "RESERVATION", "ASSIGNMENT", "SEARCH",
                                      "VECTOR", "DATA_POLICY", "PROPERTY"}) {
    if (same_name(word, kind)) return true;
  }
  return false;
}

}  // namespace

Lowering::Body Lowering::create(const G::CreateContext& node) {
  const ParseNode& inner = *node.first_child;
  if (const auto* procedure = inner.as<G::CreateProcedureContext>()) {
    if (procedure->body == nullptr) return ast::Reading{};
    const auto parameters = each<G::ParameterContext>(
        inner.child<G::ParameterListContext>(), [](const G::ParameterContext& given) {
          return ast::TypedName{alias(given.child<G::NameContext>()), type(given.child<G::TypeContext>())};
        });
    return ast::Marker{
        ast::Marker::Kind::kProcedure, parameters, {}, table_name(inner.child<G::PathContext>()).text};
  }
  if (inner.as<G::CreateFunctionContext>() != nullptr) {
    ast::CreateFunction function{table_name(inner.child<G::PathContext>()).text, false,
                                 node.temporary != nullptr};
    for (const auto& clause : inner.all<G::FunctionClauseContext>()) {
      if (clause.first().type == G::LANGUAGE && same_name(clause.last().text, "js"))
        function.javascript = true;
    }
    return function;
  }
  if (inner.as<G::OtherObjectContext>() != nullptr) {
    if (inner.first().type == G::IDENTIFIER && !names_object_kind(inner.first().text)) {
      throw Malformed{inner.first().text, "`TABLE`, `VIEW` or another kind of object"};
    }
    return ast::Reading{};
  }
  CreateTable table = create_table(inner);
  table.temporary = node.temporary != nullptr;
  table.replaces = node.replace != nullptr;
  return table;
}

CreateTable Lowering::create_table(const ParseNode& node) {
  CreateTable table;
  table.table = table_name(node.child<G::PathContext>());
  table.if_missing = node.child<G::IfNotExistsContext>() != nullptr;
  std::vector<ast::TypedName> columns;
  if (const auto* view = node.as<G::CreateViewContext>()) {
    table.kind =
        view->materialized != nullptr ? CreateTable::Kind::kMaterializedView : CreateTable::Kind::kView;
    for (const auto& column : node.all<G::ViewColumnContext>()) columns.push_back({unquoted(column.first())});
  } else {
    const auto& stored = *node.as<G::CreateTableContext>();
    if (type_of(stored.variety) == G::EXTERNAL) table.kind = CreateTable::Kind::kExternal;
    table.original = table_name(stored.original);
    table.copies_rows = stored.original != nullptr && stored.original->before().type != G::LIKE;
    for (const auto& element : node.all<G::TableElementContext>()) {
      const auto* declared = element.child<G::TypeContext>();
      if (element.first().type == G::PRIMARY && element.column == nullptr)
        table.primary_key = names(element.child<G::NameListContext>());
      if (element.column == nullptr) continue;
      columns.push_back({alias(element.column), type(declared),
                         declared != nullptr ? fixed_width(declared->first().text) : 0});
      for (const auto& attribute : element.all<G::ColumnAttributeContext>()) {
        if (attribute.first().type == G::NOT) columns.back().is_required = true;
        if (attribute.first().type == G::PRIMARY) table.primary_key = list({columns.back().name});
      }
    }
  }
  table.columns = arena_.copy(columns);
  for (const auto& clause : node.all<G::TableClauseContext>()) {
    const size_t keyword = clause.first().type;
    if (keyword == G::PARTITION) table.partition_by = expr(clause.child<G::ExprContext>());
    if (keyword == G::CLUSTER) table.cluster_by = exprs(&clause);
    if (keyword == G::OPTIONS) table.options = options(clause.child<G::OptionListContext>());
  }
  table.query = query(node.child<G::QueryContext>());
  if (table.query != nullptr) table.body = table.query->source;
  return table;
}

Lowering::Body Lowering::alter(const G::AlterContext& node) {
  const auto* name = node.child<G::PathContext>();
  if (name == nullptr) return ast::Reading{};
  ast::AlterTable result{table_name(name), {}, false};
  for (const auto& action : node.all<G::AlterActionContext>()) {
    if (const auto* given = action.child<G::OptionListContext>()) result.options = options(given);
    if (action.first().type == G::RENAME && (&action.first() + 1)->type == G::TO)
      result.new_name = unquoted(action.last());
    if (action.first().type != G::SET && action.first().type != G::ALTER) result.changes_columns = true;
  }
  return result;
}

ast::List<ast::Option> Lowering::options(const G::OptionListContext* node) {
  return each<G::OptionContext>(node, [this](const G::OptionContext& option) {
    return ast::Option{unquoted(option.first()), expr(option.child<G::ExprContext>())};
  });
}

Type Lowering::type(const G::TypeContext* node) {
  if (node == nullptr || node->first().has_hole || node->first().type == G::ANY) return Type::kUnknown;
  return type_named(unquoted(node->first()));
}

}  // namespace prunelint
