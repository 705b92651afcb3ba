#include "verify/verify.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>
#include <variant>

#include "catalog/table_name.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/input_limits.h"
#include "verify/change.h"
#include "verify/edges.h"

namespace prunelint::verify {
namespace {

using Terms = std::vector<const Term*>;
using Clause = ast::MergeClause;

std::vector<const Leaf*> columns_in(const Term& whole) {
  std::vector<const Leaf*> columns;
  for_each_term(whole, [&columns](const Term& term) {
    if (term.leaf != nullptr && term.leaf->is_column && std::ranges::count(columns, term.leaf) == 0)
      columns.push_back(term.leaf);
  });
  return columns;
}

// What is left of each text after the last character that they share. An edit to a template may move white
// space.
std::pair<std::string_view, std::string_view> end_of_common_start(std::string_view a, std::string_view b) {
  for (;;) {
    const size_t in_a = a.find_first_not_of(" \t\r\n");
    const size_t in_b = b.find_first_not_of(" \t\r\n");
    if (in_a == std::string_view::npos || in_b == std::string_view::npos || a[in_a] != b[in_b]) return {a, b};
    a.remove_prefix(in_a + 1);
    b.remove_prefix(in_b + 1);
  }
}

// A statement before and after an edit.
struct Edited {
  const ast::Statement* before;
  const ast::Statement* after;
  Moment moment;
  Claim claim;
};

// Tries a claim on one route that a row may take. `load` inserts the rows, and may be the edited statement.
class RouteCheck {
 public:
  RouteCheck(const Edited& edited, const ast::Statement& load, const History& history, Routes& routes)
      : edited_(edited),
        load_(load),
        history_(history),
        rows_(history, routes),
        dml_(dml_of(*edited.after, edited.moment, rows_)) {}

  Outcome run(const Routes& routes) {
    const Dml old_dml = dml_of(*edited_.before, edited_.moment, rows_);
    Place old;
    const auto is_placed = [&](const char* old_at, const char* new_at) {
      old = place_of(old_at, *edited_.before, old_dml, edited_.moment, rows_);
      place_ = place_of(new_at, *edited_.after, dml_, edited_.moment, rows_);
      return old.scope != nullptr && place_.scope != nullptr;
    };
    const auto [old_end, new_end] = end_of_common_start(edited_.before->source, edited_.after->source);
    // A bound may be added where the old condition ends.
    if ((edited_.claim <= Claim::kSameRows || !is_placed(old_end.data(), new_end.data())) &&
        !is_placed(trim(old_end).data(), trim(new_end).data()))
      return Outcome::kFails;

    Difference change = difference_between(old.condition, place_.condition);
    if (edited_.claim == Claim::kSameRows) change = narrowed(std::move(change));
    if (edited_.claim == Claim::kLoadedRows) change.added = conjuncts_of(place_.condition);
    Obligation asked{Obligation::Kind::kWellTyped,
                     &all_of(change.added),
                     &all_of(change.removed),
                     {},
                     edited_.moment.statement};
    if (edited_.claim == Claim::kSameRows)
      asked.kind = change.is_negated ? Obligation::Kind::kSameOutcome : Obligation::Kind::kSameRows;
    if (edited_.claim <= Claim::kSameRows) return try_at_edges(asked);

    relevant_ = columns_in(*asked.goal);
    if (relevant_.size() != 1 || dml_.target == nullptr) return Outcome::kFails;
    if (edited_.claim != Claim::kLoadedRows) add_statement(change.kept);
    if (edited_.claim != Claim::kImpliedBound && !add_loaded_value(relevant_[0]->name))
      return Outcome::kFails;
    const size_t links = premises_.size();
    add_conditions();
    asked.kind = Obligation::Kind::kImplied;
    asked.premises = premises_;
    asked.ends_at_clock = edited_.claim == Claim::kLoadedRows;
    asked.clock_may_move = !asked.ends_at_clock;
    const Outcome covers = try_at_edges(asked);
    if (!asked.ends_at_clock || covers != Outcome::kHolds || !routes.is_only_one()) return covers;
    // What is deleted must also be loaded again.
    const auto filters = premises_.begin() + static_cast<std::ptrdiff_t>(links);
    asked.premises = {premises_.begin(), filters};
    asked.premises.push_back(asked.goal);
    asked.goal = &rows_.combined({.kind = ast::Kind::kAnd}, {filters, premises_.end()});
    asked.old = asked.goal;
    asked.kind = Obligation::Kind::kNotRefuted;
    return try_at_edges(asked) == Outcome::kFails ? Outcome::kFails : covers;
  }

 private:
  const Term& all_of(const Exprs& conjuncts) {
    Terms terms;
    for (const ast::Expr* conjunct : conjuncts) terms.push_back(&rows_.term(*conjunct, *place_.scope));
    return rows_.combined({.kind = ast::Kind::kAnd}, std::move(terms));
  }

  void add_premise(const Term& premise) {
    premises_.push_back(&premise);
    std::ranges::copy(columns_in(premise), std::back_inserter(relevant_));
  }

  // A match counts only if it meets the rest of the condition and, where nothing is inserted, some clause.
  void add_statement(const Exprs& kept) {
    for (const ast::Expr* conjunct : kept) rows_.conditions.push_back({conjunct, place_.scope});
    rows_.meet(*dml_.scope);
    if (dml_.merge == nullptr || std::ranges::any_of(dml_.merge->clauses, [](const Clause& each) {
          return each.when != Clause::When::kMatched;
        }))
      return;
    for (const ast::Expr* conjunct :
         conjuncts_of(dml_.merge->clauses[rows_.choose(dml_.merge->clauses.size())].condition))
      rows_.conditions.push_back({conjunct, dml_.scope});
  }

  // The value that a source row gives the target's column, or null.
  const Term* loaded_value(std::string_view column) {
    const Table& table = *dml_.target->table;
    std::optional<size_t> position;
    if (table.all_columns_known && !table.loaded_by_name && table.column(column) != nullptr)
      position = table.column(column) - table.columns.data();
    if (const auto* insert = std::get_if<ast::Insert>(&load_.body)) {
      const auto listed = std::ranges::find_if(
          insert->columns, [column](std::string_view each) { return same_name(each, column); });
      if (listed != insert->columns.end()) position = listed - insert->columns.begin();
      return insert->query != nullptr
                 ? &rows_.column(rows_.query_row(*insert->query, {history_.now()}), column, position)
                 : nullptr;
    }
    const Dml load = &load_ == edited_.after ? dml_ : dml_of(load_, history_.now(), rows_);
    std::vector<const Clause*> inserts;
    for (const Clause& clause : load.merge != nullptr ? load.merge->clauses : ast::List<Clause>()) {
      if (clause.action == Clause::Action::kInsert) inserts.push_back(&clause);
    }
    // With nothing inserted, the source's column of the same name is meant.
    if (inserts.empty()) {
      const ast::Expr name{.kind = ast::Kind::kName, .text = column, .path = {&column, 1}};
      return &rows_.term(
          name, rows_.add_scope(load.scope->around, {load.scope->rows.begin() + 1, load.scope->rows.end()}));
    }
    const Clause& clause = *inserts[rows_.choose(inserts.size())];
    Scope& scope = scope_of(clause, load, rows_);
    if (edited_.claim == Claim::kLoadedRows) {
      for (const ast::Expr* conjunct : conjuncts_of(clause.condition))
        rows_.conditions.push_back({conjunct, &scope});
    }
    if (clause.assignments.empty()) return &rows_.column(*scope.rows[0], column, position);
    for (size_t index = 0; index < clause.assignments.size(); ++index) {
      const ast::Assignment& each = clause.assignments[index];
      if (each.value != nullptr && (clause.by_position ? position == index : same_name(each.column, column)))
        return &rows_.term(*each.value, scope);
    }
    return nullptr;
  }

  bool add_loaded_value(std::string_view column) {
    const Term* value = loaded_value(column);
    if (value == nullptr) return false;
    const Term& stored = rows_.column(*dml_.target, column);
    // A row without a date is no part of any window that is deleted.
    const ast::Compare equals =
        edited_.claim == Claim::kLoadedRows ? ast::Compare::kEq : ast::Compare::kNotDistinct;
    add_premise(rows_.combined({.kind = ast::Kind::kCompare, .compare = equals},
                               {&stored, &rows_.assigned(value, stored.leaf->declared)}));
    return true;
  }

  // Takes each condition that bears on a column which matters. An equality makes its other side matter too.
  void add_conditions() {
    const auto matters = [this](const Leaf* column) { return std::ranges::count(relevant_, column) > 0; };
    std::set<size_t> taken;
    for (size_t before = SIZE_MAX; std::exchange(before, taken.size()) != taken.size();) {
      for (size_t index = 0; index < rows_.conditions.size(); ++index) {
        const Condition condition = rows_.conditions[index];
        if (taken.contains(index)) continue;
        const std::vector<const Leaf*> columns = columns_in(rows_.term(condition, Rows::Depth::kEntered));
        if (std::ranges::none_of(columns, matters)) continue;
        taken.insert(index);
        add_premise(rows_.term(condition, Rows::Depth::kAll));
      }
    }
    std::ranges::copy(rows_.facts, std::back_inserter(premises_));
  }

  const Edited& edited_;
  const ast::Statement& load_;
  const History& history_;
  Rows rows_;
  Dml dml_;
  Place place_;
  Terms premises_;
  std::vector<const Leaf*> relevant_;
};

bool holds_on_every_route(const Edited& edited, const ast::Statement& load, const History& history) {
  try {
    Routes routes;
    size_t count = 0;
    bool was_tried = false;
    do {
      const Outcome outcome = RouteCheck(edited, load, history, routes).run(routes);
      if (outcome == Outcome::kFails || ++count > limits::kFixCheckRoutes) return false;
      was_tried = was_tried || outcome == Outcome::kHolds;
    } while (routes.next());
    return was_tried;
  } catch (const LimitExceeded&) {
    return false;
  }
}

// The table that the statement inserts into, or nothing.
std::string_view table_loaded_by(const ast::Statement& statement) {
  if (const auto* merge = std::get_if<ast::Merge>(&statement.body)) return merge->target.table.text;
  const auto* insert = std::get_if<ast::Insert>(&statement.body);
  return insert != nullptr ? insert->table.text : "";
}

}  // namespace

std::vector<Verdict> compare_scripts(std::string_view before, std::string_view after, const Catalog& catalog,
                                     const std::function<Claim(std::string_view)>& claim_on) {
  std::vector<Verdict> verdicts;
  History history(catalog);
  ScriptParser old_parser(before);
  ScriptParser new_parser(after);
  // History and waiting deletes point into statements that the parsers have moved on from.
  std::deque<Arena> nodes;
  std::deque<ast::Statement> statements;
  std::vector<Edited> deletes;
  const ast::Statement* old = old_parser.next();
  for (const ast::Statement* statement = new_parser.next(); statement != nullptr && old != nullptr;
       statement = new_parser.next()) {
    const bool is_same = statement->source == old->source;
    const auto* set = std::get_if<ast::SetVariables>(&statement->body);
    const auto* old_set = std::get_if<ast::SetVariables>(&old->body);
    const bool is_added = !is_same && set != nullptr &&
                          (old_set == nullptr || old_set->variables[0].name != set->variables[0].name);
    bool waits = false;
    std::erase_if(deletes, [&](const Edited& edited) {
      const std::string_view table = table_loaded_by(*statement);
      if (table.empty() ||
          !same_table(staged_name(table),
                      staged_name(std::get<ast::Change>(edited.after->body).target.table.text)))
        return false;
      verdicts.push_back({edited.before->source, holds_on_every_route(edited, *statement, history)});
      return true;
    });
    if (!is_same && !is_added) {
      const Claim claim = claim_on(old->source);
      waits = claim == Claim::kLoadedRows && std::holds_alternative<ast::Change>(statement->body);
      if (waits)
        deletes.push_back(
            {&statements.emplace_back(*old), &statements.emplace_back(*statement), history.now(), claim});
      if (waits) nodes.push_back(old_parser.release_nodes());
      if (!waits)
        verdicts.push_back(
            {old->source, holds_on_every_route({old, statement, history.now(), claim}, *statement, history)});
    }
    if (history.record(*statement) || waits) nodes.push_back(new_parser.release_nodes());
    if (!is_added) old = old_parser.next();
  }
  for (const Edited& edited : deletes) verdicts.push_back({edited.before->source, false});
  return verdicts;
}

}  // namespace prunelint::verify
