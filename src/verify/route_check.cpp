#include "verify/route_check.h"

#include <algorithm>
#include <set>
#include <utility>
#include <variant>

#include "text/ascii.h"
#include "text/input_limits.h"
#include "verify/batch.h"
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

class RouteCheck {
 public:
  RouteCheck(const Edited& edited, const ast::Statement& load, const History& history, Routes& routes)
      : edited_(edited),
        load_(load),
        history_(history),
        batch_(edited.claim >= Claim::kImpliedBatch ? batch_bound_in(*edited.after, edited.moment)
                                                    : BatchBound()),
        rows_(history, routes, batch_.table),
        dml_(dml_of(*edited.after, edited.moment, rows_)) {}

  Outcome run(const Routes& routes) {
    if (edited_.claim >= Claim::kImpliedBatch) return run_on_batch();
    if (edited_.claim >= Claim::kCoveredRows) return run_on_overwrite();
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
    if (edited_.claim == Claim::kWiderRows) {
      asked.kind = Obligation::Kind::kImplied;
      asked.premises = {asked.old};
      return change.removed.empty() ? Outcome::kFails : try_at_edges(asked);
    }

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
  Outcome try_implied(const Term& goal, Terms premises, Obligation::Kind kind = Obligation::Kind::kImplied) {
    return try_at_edges({kind, &goal, &all_of({}), std::move(premises), edited_.moment.statement});
  }

  // Whichever row of the batch a stored row matches, that very row puts its partition into the bound.
  Outcome run_on_batch() {
    if (batch_.test == nullptr) return Outcome::kFails;
    place_ = {dml_.condition, dml_.scope};
    Exprs kept = conjuncts_of(dml_.condition);
    std::erase(kept, batch_.test);
    // An OR that has lost its parentheses would show here.
    const ast::Expr* old = dml_of(*edited_.before, edited_.moment, rows_).condition;
    if (kept.size() + (edited_.claim == Claim::kWiderBatch ? 1 : 0) != conjuncts_of(old).size())
      return Outcome::kFails;
    const Term& goal = met_by_own_row(*batch_.test, *dml_.scope, rows_);
    relevant_ = columns_in(goal);
    add_statement(kept);
    for (const Term* premise : batch_premises(kept, *dml_.scope, rows_)) {
      const std::vector<const Leaf*> columns = columns_in(*premise);
      if (std::ranges::find_first_of(columns, relevant_) != columns.end()) add_premise(*premise);
    }
    const Partitioning* partitions = dml_.target->table->partitions();
    if (edited_.claim >= Claim::kStableBatch &&
        (partitions == nullptr || !add_loaded_value(partitions->column)))
      return Outcome::kFails;
    add_conditions();
    return try_implied(goal, premises_);
  }

  Outcome run_on_overwrite() {
    const ast::List<Clause> clauses = dml_.merge != nullptr ? dml_.merge->clauses : ast::List<Clause>();
    const auto clause = std::ranges::find(clauses, Clause::When::kNotMatchedBySource, &Clause::when);
    if (clause == clauses.end() || clause->condition == nullptr) return Outcome::kFails;
    place_ = {clause->condition, &scope_of(*clause, dml_, rows_)};
    const Term& deleted = all_of({clause->condition});
    relevant_ = columns_in(deleted);
    if (relevant_.size() != 1 || !add_loaded_value(relevant_[0]->name)) return Outcome::kFails;
    Terms if_deleted = premises_;
    if_deleted.push_back(&deleted);
    add_conditions();
    const Outcome covers = try_implied(deleted, premises_);
    if (covers != Outcome::kHolds || edited_.claim != Claim::kResumedRows) return covers;
    Terms added;
    for (const Condition& each : rows_.conditions) {
      if (each.expr != nullptr && edited_.before->source.find(each.expr->source) == std::string_view::npos)
        added.push_back(&rows_.term(each, Rows::Depth::kEntered));
    }
    const Outcome reloads = try_implied(rows_.combined({.kind = ast::Kind::kAnd}, added), if_deleted,
                                        Obligation::Kind::kNotRefuted);
    return reloads == Outcome::kFails ? reloads : covers;
  }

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
      if (!batch_.table.empty()) return &rows_.column(rows_.sealed_row(), column);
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
  BatchBound batch_;
  Rows rows_;
  Dml dml_;
  Place place_;
  Terms premises_;
  std::vector<const Leaf*> relevant_;
};

}  // namespace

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

}  // namespace prunelint::verify
