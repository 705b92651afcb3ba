#include "verify/history.h"

#include <variant>

#include "catalog/ddl.h"
#include "catalog/table_name.h"
#include "text/ascii.h"

namespace prunelint::verify {

using Marker = ast::Marker::Kind;

std::string staged_name(std::string_view table) {
  constexpr std::string_view kSession = "_SESSION.";
  return table_key(same_name(table.substr(0, kSession.size()), kSession) ? table.substr(kSession.size())
                                                                         : table);
}

TablePtr History::table(std::string_view name) const {
  const auto created = created_.find(staged_name(name));
  return catalog_.find(staged_name(name), created == created_.end() ? nullptr : created->second);
}

Event& History::add(Event::Kind kind, std::string_view name) {
  Event& event =
      events_.emplace_back(Event{kind, std::string(name), now_.latest, now_.statement, now_.writes});
  now_.latest = &event;
  return event;
}

void History::record_write(Event::Kind kind, std::string_view table, const ast::Query* query,
                           ast::List<std::string_view> columns) {
  const std::string name = staged_name(table);
  if (kind == Event::Kind::kEmptied) emptied_.emplace(last_part(name));
  if (!emptied_.contains(std::string(last_part(name)))) return;
  Event& event = add(kind, name);
  event.query = query;
  event.columns = columns;
}

void History::record_variables(const ast::SetVariables& set) {
  for (const ast::TypedName& variable : set.variables) {
    Type& type = variable_types_[lower_case(variable.name)];
    if (set.declares) type = variable.type;
    Event& event = add(Event::Kind::kVariable, lower_case(variable.name));
    event.type = type;
    if (set.declares || set.variables.size() == 1) event.value = set.value;
    event.whole_value = set.value;
    event.position = set.declares ? 0 : static_cast<size_t>(&variable - set.variables.data());
  }
}

void History::record_marker(const ast::Marker& marker) {
  const auto doubt = [this](size_t since) { add(Event::Kind::kDoubt, {}).since = since; };
  // A loop's later rounds see what its earlier ones did.
  if (marker.kind == Marker::kLoop || marker.kind == Marker::kProcedure ||
      marker.kind == Marker::kTemplateTag)
    doubt(0);
  if (marker.opens_block()) open_blocks_.emplace_back(marker.kind, now_.statement);
  record_variables({true, marker.variables});
  if (marker.kind == Marker::kRollback) {
    for (const std::string& name : emptied_) add(Event::Kind::kChanged, name);
  }
  if (open_blocks_.empty() || (marker.kind != Marker::kNextBranch && marker.kind != Marker::kEnd)) return;
  auto& [kind, start] = open_blocks_.back();
  // An exception handler makes a branch of its block.
  if (marker.kind == Marker::kNextBranch) kind = Marker::kBranch;
  if (kind != Marker::kBegin) doubt(start);
  if (marker.kind == Marker::kEnd) open_blocks_.pop_back();
}

bool History::record(const ast::Statement& statement) {
  using enum Event::Kind;
  const Event* before = now_.latest;
  bool writes = true;
  if (const auto* create = std::get_if<ast::CreateTable>(&statement.body)) {
    // The rows of IF NOT EXISTS, of a copy and of a view are not the script's own.
    const bool is_fresh = create->kind == ast::CreateTable::Kind::kTable && !create->if_missing &&
                          !create->copies_rows &&
                          (create->query != nullptr || create->temporary || create->replaces);
    record_write(is_fresh ? kEmptied : kChanged, create->table.text);
    if (is_fresh && create->query != nullptr) events_.back().query = create->query;
    if (create->kind == ast::CreateTable::Kind::kTable)
      created_[staged_name(create->table.text)] = std::make_shared<Table>(
          table_from(*create, std::make_shared<SourceMap>(std::make_shared<SourceFile>("", ""))));
  } else if (const auto* insert = std::get_if<ast::Insert>(&statement.body)) {
    record_write(insert->query != nullptr ? kFilled : kChanged, insert->table.text, insert->query,
                 insert->columns);
  } else if (const auto* truncate = std::get_if<ast::Truncate>(&statement.body)) {
    record_write(kEmptied, truncate->table.text);
  } else if (const auto* change = std::get_if<ast::Change>(&statement.body)) {
    const ast::Expr& where = *change->where;
    const bool takes_all = (where.kind == ast::Kind::kBool && !where.negated) ||
                           (where.kind == ast::Kind::kCompare && where.compare == ast::Compare::kEq &&
                            where[0].kind == ast::Kind::kInteger && where[0].text == where[1].text);
    if (!change->deletes || takes_all)
      record_write(change->deletes ? kEmptied : kChanged, change->target.table.text);
  } else if (const auto* merge = std::get_if<ast::Merge>(&statement.body)) {
    record_write(kChanged, merge->target.table.text);
  } else if (const auto* set = std::get_if<ast::SetVariables>(&statement.body)) {
    record_variables(*set);
    writes = false;
  } else if (std::holds_alternative<ast::CreateFunction>(statement.body)) {
    writes = false;
  } else if (const auto* reading = std::get_if<ast::Reading>(&statement.body);
             reading != nullptr && same_name(statement.keyword, "ASSERT") && reading->value != nullptr) {
    add(kAsserted, {}).value = reading->value;
  } else if (const auto* marker = std::get_if<ast::Marker>(&statement.body)) {
    record_marker(*marker);
  } else if (std::holds_alternative<ast::Call>(statement.body) ||
             std::holds_alternative<ast::ExecuteImmediate>(statement.body) ||
             std::holds_alternative<ast::Unparsed>(statement.body)) {
    add(kDoubt, {});
  }
  ++now_.statement;
  now_.writes += writes ? 1 : 0;
  return now_.latest != before;
}

}  // namespace prunelint::verify
