#include "verify/rows.h"

#include <algorithm>
#include <utility>

#include "catalog/table_name.h"
#include "catalog/view.h"
#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint::verify {
namespace {

using Item = ast::FromItem::Kind;

std::string_view name_of(const ast::SelectItem& item) {
  return item.alias.empty() && item.value->kind == ast::Kind::kName ? item.value->text : item.alias;
}

bool lists(const auto& names, std::string_view name) {
  return std::ranges::any_of(names, [name](std::string_view each) { return same_name(each, name); });
}

Row* row_named(const Scope& scope, std::string_view alias) {
  const auto found =
      std::ranges::find_if(scope.rows, [alias](const Row* row) { return same_name(row->alias, alias); });
  return found == scope.rows.end() ? nullptr : *found;
}

// The rows whose columns a star passes on. A null one stands for a struct.
std::vector<Row*> starred_by(const ast::SelectItem& star, const Scope& scope) {
  return star.value == nullptr ? scope.rows : std::vector{row_named(scope, star.value->text)};
}

std::vector<std::string_view> declared_names(const Table& table) {
  std::vector<std::string_view> names;
  for (size_t index = 0; table.all_columns_known && index < table.columns.size(); ++index)
    names.emplace_back(table.columns[index].name);
  return names;
}

}  // namespace

size_t Routes::choose(size_t options) {
  if (options < 2) return 0;
  if (used_ == chosen_.size()) chosen_.emplace_back(0, options);
  return chosen_[used_++].first;
}

bool Routes::next() {
  used_ = 0;
  while (!chosen_.empty() && ++chosen_.back().first == chosen_.back().second) chosen_.pop_back();
  return !chosen_.empty();
}

Rows::Step::Step(Rows& rows) : rows_(rows) {
  if (++rows.steps_ > limits::kFixCheckSteps || rows.depth_ == limits::kNesting)
    throw LimitExceeded("the fix is too costly to check");
  ++rows.depth_;
}

std::vector<const ast::Expr*> conjuncts_of(const ast::Expr* condition) {
  if (condition == nullptr) return {};
  if (condition->kind != ast::Kind::kAnd) return {condition};
  std::vector<const ast::Expr*> all;
  for (const ast::Expr* operand : condition->children)
    std::ranges::copy(conjuncts_of(operand), std::back_inserter(all));
  return all;
}

Scope& Rows::add_scope(const Surroundings& around, std::vector<Row*> rows) {
  return scopes_.emplace_back(Scope{around, std::move(rows)});
}

Scope& Rows::outputs_of(Scope& scope) {
  return scopes_.emplace_back(Scope{scope.around, scope.rows, nullptr, &scope});
}

Row& Rows::table_row(const ast::FromItem& item) {
  return rows_.emplace_back(
      Row{item.alias.empty() ? last_part(item.table.text) : item.alias, history_.table(item.table.text)});
}

Row& Rows::query_row(const ast::Query& query, const Surroundings& around) {
  return rows_.emplace_back(Row{.query = &query, .around = around});
}

Surroundings Rows::within(const ast::Query& query, Surroundings around) {
  for (const ast::Cte& cte : query.with) around.ctes = &ctes_.emplace_back(Ctes{&cte, around.ctes});
  return around;
}

// If the script has made every row of the table, each statement that filled it is a branch.
void Rows::add_staged(Row& row, std::string_view table, const Moment& moment) {
  std::vector<Row*> fills;
  size_t doubted_since = moment.statement;
  const std::string name = staged_name(table);
  for (const Event* event = moment.latest; event != nullptr; event = event->before) {
    const Step step(*this);
    if (event->kind == Event::Kind::kDoubt) doubted_since = std::min(doubted_since, event->since);
    if (event->kind == Event::Kind::kDoubt || event->kind == Event::Kind::kVariable ||
        !same_table(event->name, name))
      continue;
    if (event->kind == Event::Kind::kChanged || event->statement >= doubted_since) return;
    if (event->query != nullptr) {
      Row& fill = *fills.emplace_back(&query_row(*event->query, {moment_before(*event)}));
      fill.names.assign(event->columns.begin(), event->columns.end());
      if (fill.names.empty() && event->kind == Event::Kind::kFilled) fill.names = declared_names(*row.table);
    }
    if (event->kind != Event::Kind::kEmptied) continue;
    row.branches = std::move(fills);
    return;
  }
}

Row& Rows::sealed_row() {
  if (sealed_row_ != nullptr) return *sealed_row_;
  Row staged{.table = history_.table(sealed_)};
  add_staged(staged, sealed_, history_.now());
  return *(sealed_row_ = &rows_.emplace_back(Row{
               .table = staged.table, .names = names_of(staged).value_or(std::vector<std::string_view>())}));
}

Row& Rows::item_row(const ast::FromItem& item, Scope& scope) {
  if (item.reshaped || item.kind == Item::kFunction) return rows_.emplace_back(Row{item.alias});
  if (item.kind == Item::kUnnest)
    return rows_.emplace_back(Row{
        .alias = item.alias, .array = item.arguments.empty() ? nullptr : item.arguments[0], .scope = &scope});
  Row& row = item.query != nullptr ? query_row(*item.query, scope.around) : table_row(item);
  if (item.query != nullptr) {
    row.alias = item.alias;
    return row;
  }
  const Ctes* ctes = scope.around.ctes;
  while (ctes != nullptr && !same_name(ctes->cte->name, item.table.text)) ctes = ctes->outer;
  if (ctes != nullptr) {
    row = {.alias = row.alias, .query = ctes->cte->query, .around = {scope.around.moment, ctes->outer}};
  } else if (!sealed_.empty() && staged_name(item.table.text) == sealed_) {
    row.branches = {&sealed_row()};
  } else if (row.table->view) {
    row.query = row.table->view->query();
    row.around.moment = {nullptr, scope.around.moment.statement, scope.around.moment.writes};
    row.names = declared_names(*row.table);
  } else {
    add_staged(row, item.table.text, scope.around.moment);
  }
  return row;
}

void Rows::add_items(ast::List<ast::FromItem> items, Scope& scope) {
  const Step step(*this);
  for (const ast::FromItem& item : items) {
    const bool pads_left = item.join == ast::Join::kRight || item.join == ast::Join::kFull;
    for (size_t index = 0; pads_left && index < scope.rows.size(); ++index)
      scope.rows[index]->may_be_missing = true;
    const size_t first = scope.rows.size();
    if (item.kind == Item::kGroup) add_items(item.group, scope);
    if (item.kind != Item::kGroup) scope.rows.push_back(&item_row(item, scope));
    for (Row* row : std::span(scope.rows).subspan(first)) {
      row->may_be_missing =
          row->may_be_missing || item.join == ast::Join::kLeft || item.join == ast::Join::kFull;
      row->joined_in = &scope;
      if (!pads_left && item.kind != Item::kGroup) row->joined_by = &item;
    }
  }
}

Scope* Rows::open(Row& row) {
  if (row.query == nullptr || row.scope != nullptr || !row.branches.empty())
    return row.query != nullptr ? row.scope : nullptr;
  const ast::Query& query = *row.query;
  const Surroundings around = within(query, row.around);
  // EXCEPT and INTERSECT give rows of their first operand only.
  for (const ast::Query* operand :
       query.set_operator == ast::SetOperator::kUnion ? query.operands : query.operands.first(1))
    row.branches.push_back(&query_row(*operand, around));
  row.lines_up_by_position = !query.by_name;
  if (query.select == nullptr) return nullptr;
  row.scope = &add_scope(around);
  row.scope->select = query.select;
  add_items(query.select->from, *row.scope);
  return row.scope;
}

void Rows::add_conditions(const ast::Expr* condition, Scope& scope) {
  for (const ast::Expr* conjunct : conjuncts_of(condition)) conditions.push_back({conjunct, &scope});
}

void Rows::add_join(Row& row) {
  if (row.joined_by == nullptr) return;
  add_conditions(row.joined_by->on, *row.joined_in);
  for (const std::string_view column : row.joined_by->using_columns)
    conditions.push_back({nullptr, row.joined_in, column, &row});
}

void Rows::meet(Scope& scope) {
  for (Row* row : scope.rows) {
    if (!row->may_be_missing) add_join(*row);
  }
  if (scope.select == nullptr) return;
  add_conditions(scope.select->where, scope);
  for (const ast::Expr* condition : {scope.select->having, scope.select->qualify})
    add_conditions(condition, outputs_of(scope));
}

void Rows::enter(Row& row) {
  if (std::exchange(row.is_entered, true)) return;
  Scope* scope = open(row);
  // Grouping sets put NULL in a key as an outer join does.
  row.is_missing =
      (row.may_be_missing || (scope != nullptr && scope->select->grouping_sets)) && choose(2) == 1;
  if (row.is_missing) return;
  if (row.may_be_missing) add_join(row);
  if (scope != nullptr) meet(*scope);
  row.branch = choose(row.branches.size());
}

Rows::Presence Rows::presence_in(Row& row, std::string_view name) {
  const Step step(*this);
  if (!row.names.empty()) return lists(row.names, name) ? Presence::kPresent : Presence::kAbsent;
  const Scope* scope = open(row);
  if (!row.branches.empty()) return presence_in(*row.branches[0], name);
  if (row.array != nullptr) return same_name(row.alias, name) ? Presence::kPresent : Presence::kAbsent;
  if (scope == nullptr) {
    if (!row.table) return Presence::kMaybe;
    const Partitioning* partitions = row.table->partitions();
    if (row.table->column(name) != nullptr || row.shown_columns.contains(lower_case(name)) ||
        (partitions != nullptr && same_name(partitions->column, name)))
      return Presence::kPresent;
    return row.table->all_columns_known && !name.starts_with('_') ? Presence::kAbsent : Presence::kMaybe;
  }
  Presence presence = Presence::kAbsent;
  for (const ast::SelectItem& item : scope->select->items) {
    if (!item.star && same_name(name_of(item), name)) return Presence::kPresent;
    if (!item.star && item.alias.empty() && item.value->traits.hole)
      presence = std::max(presence, Presence::kMaybe);
    if (std::ranges::any_of(item.replace,
                            [name](const ast::Replacement& each) { return same_name(each.new_name, name); }))
      return Presence::kPresent;
    if (!item.star || lists(item.except, name)) continue;
    for (Row* input : starred_by(item, *scope))
      presence = std::max(presence, input != nullptr ? presence_in(*input, name) : Presence::kMaybe);
  }
  return presence;
}

// The row is null if none has the name, or if several may.
std::pair<Row*, Rows::Presence> Rows::holder_of(Scope& scope, std::string_view name) {
  std::pair<Row*, Presence> found{nullptr, Presence::kAbsent};
  for (Row* row : scope.rows) {
    const Presence presence = presence_in(*row, name);
    // A name of USING is that of the side whose rows all appear.
    const bool is_joined = row->joined_by != nullptr && lists(row->joined_by->using_columns, name);
    if (presence == Presence::kAbsent || (is_joined && found.first != nullptr)) continue;
    if (presence == Presence::kPresent && found.second == Presence::kPresent) return {nullptr, presence};
    if (presence > found.second) {
      found = {row, presence};
    } else if (found.second == Presence::kMaybe) {
      found.first = nullptr;
    }
  }
  return found;
}

// The names of all columns in order, if they can be counted.
std::optional<std::vector<std::string_view>> Rows::names_of(Row& row) {
  const Step step(*this);
  if (!row.names.empty()) return row.names;
  const Scope* scope = open(row);
  if (row.table && row.table->all_columns_known) return declared_names(*row.table);
  if (!row.branches.empty()) return names_of(*row.branches[0]);
  if (scope == nullptr) return std::nullopt;
  std::vector<std::string_view> names;
  for (const ast::SelectItem& item : scope->select->items) {
    if (!item.star && item.alias.empty() && item.value->traits.hole && !item.value->path.empty())
      return std::nullopt;
    if (!item.star) names.push_back(name_of(item));
    for (Row* input : item.star ? starred_by(item, *scope) : std::vector<Row*>()) {
      const auto own = input != nullptr ? names_of(*input) : std::nullopt;
      if (!own || (input->joined_by != nullptr && !input->joined_by->using_columns.empty()))
        return std::nullopt;
      std::ranges::copy_if(*own, std::back_inserter(names),
                           [&item](std::string_view name) { return !lists(item.except, name); });
    }
  }
  return names;
}

const Term& Rows::selected(Scope& scope, std::string_view name, std::optional<size_t> position, Depth depth) {
  const ast::List<ast::SelectItem> items = scope.select->items;
  if (position && *position < items.size() &&
      std::ranges::none_of(items.first(*position + 1), &ast::SelectItem::star))
    return term(*items[*position].value, scope, depth);
  Scope passed{scope.around};
  for (const ast::SelectItem& item : items) {
    if (!item.star && same_name(name_of(item), name)) return term(*item.value, scope, depth);
    for (const ast::Replacement& each : item.replace) {
      if (same_name(each.new_name, name) && each.value != nullptr) return term(*each.value, scope, depth);
    }
    const bool is_list_hole = !item.star && item.alias.empty() && item.value->traits.hole;
    if (is_list_hole) return terms_[0];
    if (item.star && !lists(item.except, name))
      std::ranges::copy(starred_by(item, scope), std::back_inserter(passed.rows));
  }
  std::erase(passed.rows, nullptr);
  Row* holder = holder_of(passed, name).first;
  return holder != nullptr ? column(*holder, name, std::nullopt, depth) : terms_[0];
}

const Term& Rows::column(Row& row, std::string_view name, std::optional<size_t> position, Depth depth) {
  const Step step(*this);
  if (!row.is_entered && depth == Depth::kEntered) return terms_[0];
  enter(row);
  if (row.is_missing) return combined({.kind = ast::Kind::kNull}, {});
  const auto position_among = [&name](const std::vector<std::string_view>& names) {
    const auto found =
        std::ranges::find_if(names, [name](std::string_view each) { return same_name(each, name); });
    return found == names.end() ? std::nullopt : std::optional(static_cast<size_t>(found - names.begin()));
  };
  if (position || !row.names.empty() || (row.lines_up_by_position && row.branches.size() > 1)) {
    const auto names = names_of(row);
    if (!names) position.reset();
    if (names && position && *position < names->size()) name = (*names)[*position];
    if (names && !position) position = position_among(*names);
    if (names && !position) return terms_[0];
  }
  const std::string key = name.empty() ? std::to_string(position.value_or(0)) : lower_case(name);
  if (const auto known = row.columns.find(key); known != row.columns.end()) return *known->second;
  const Term* found = &terms_[0];
  if (!row.branches.empty()) {
    found =
        &column(*row.branches[row.branch], name, row.lines_up_by_position ? position : std::nullopt, depth);
  } else if (row.array != nullptr) {
    if (depth == Depth::kAll) found = &element_of(*row.array, *row.scope);
  } else if (row.scope != nullptr && row.scope->select != nullptr) {
    // With new names, the select list has its own name at that position.
    Row unnamed{.query = row.query, .scope = row.scope};
    const auto own = row.names.empty() ? std::nullopt : names_of(unnamed);
    found = &selected(*row.scope, own && position < own->size() ? (*own)[*position] : name, position, depth);
  } else {
    Leaf made{true, name};
    if (const TableColumn* declared = row.table ? row.table->column(name) : nullptr)
      made.declared = declared->type;
    if (row.table && row.table->partitions() != nullptr && same_name(row.table->partitions()->column, name))
      made.declared = row.table->partition_type();
    found = &leaf(made, leaves_.size());
    depth = Depth::kAll;
  }
  // What was found without going deeper may lack a part.
  if (depth == Depth::kAll) row.columns[key] = found;
  return *found;
}

}  // namespace prunelint::verify
