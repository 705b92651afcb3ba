// Follows one row through a statement's queries, and turns expressions on it into terms. Where a row may have
// come along several routes, as through a UNION, each instance follows one of them.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "verify/history.h"
#include "verify/term.h"

namespace prunelint::verify {

// Counts through every combination of choices.
class Routes {
 public:
  size_t choose(size_t options);
  // Moves to the next combination, and returns false when all are done.
  bool next();
  bool is_only_one() const { return chosen_.empty(); }

 private:
  std::vector<std::pair<size_t, size_t>> chosen_;  // Each holds a choice and the number of its options.
  size_t used_ = 0;
};

struct Scope;

// The common table expressions that are in sight, the innermost first.
struct Ctes {
  const ast::Cte* cte;
  const Ctes* outer;
};

struct Surroundings {
  Moment moment;
  const Ctes* ctes = nullptr;
  Scope* outer = nullptr;
};

// One row of a FROM item. With no table, query, branches or array, nothing is known of it.
struct Row {
  std::string_view alias;
  TablePtr table;
  std::set<std::string> shown_columns;  // The statement shows that the table has these.
  const ast::Query* query = nullptr;
  Surroundings around;
  std::vector<std::string_view> names;  // These name the columns of the query by position.
  std::vector<Row*> branches;
  bool lines_up_by_position = false;
  const ast::Expr* array = nullptr;
  Scope* scope = nullptr;

  bool may_be_missing = false;  // An outer join may put NULLs in its place.
  const ast::FromItem* joined_by = nullptr;
  Scope* joined_in = nullptr;

  // These are settled when one of its columns is first needed.
  bool is_entered = false;
  bool is_missing = false;
  size_t branch = 0;
  std::map<std::string, const Term*> columns;
};

struct Scope {
  Surroundings around;
  std::vector<Row*> rows;
  const ast::Select* select = nullptr;
  Scope* outputs_of = nullptr;  // HAVING and QUALIFY see the select list of this scope.
};

// A condition that the row has met. USING has a column and the row on its right in place of an expression.
struct Condition {
  const ast::Expr* expr = nullptr;
  Scope* scope = nullptr;
  std::string_view column;
  Row* right = nullptr;
};

std::vector<const ast::Expr*> conjuncts_of(const ast::Expr* condition);

// Throws LimitExceeded if it takes too much work.
class Rows {
 public:
  // A term can be made without following columns into rows that have not been entered. They are then unknown.
  enum class Depth : uint8_t { kEntered, kAll };

  // Every mention of the table `sealed` stands for one and the same row of it, of which nothing else is
  // known.
  Rows(const History& history, Routes& routes, std::string sealed = {})
      : history_(history), routes_(&routes), sealed_(std::move(sealed)) {}

  Row& sealed_row();

  Scope& add_scope(const Surroundings& around, std::vector<Row*> rows = {});
  Row& table_row(const ast::FromItem& item);
  Row& query_row(const ast::Query& query, const Surroundings& around);
  void add_items(ast::List<ast::FromItem> items, Scope& scope);
  Surroundings within(const ast::Query& query, Surroundings around);
  // The scope of a row's own select, or null if it has none.
  Scope* open(Row& row);
  Scope& outputs_of(Scope& scope);
  // Adds the conditions of the scope's WHERE and inner joins.
  void meet(Scope& scope);

  const Term& term(const ast::Expr& expr, Scope& scope, Depth depth = Depth::kAll);
  const Term& term(const Condition& condition, Depth depth);
  // `position` is tried before the name, if the row's columns can be counted.
  const Term& column(Row& row, std::string_view name, std::optional<size_t> position = std::nullopt,
                     Depth depth = Depth::kAll);
  const Term& combined(const ast::Expr& shape, std::vector<const Term*> operands);
  const Term& assigned(const Term* value, Type type);
  size_t choose(size_t options) { return routes_->choose(options); }

  std::deque<Condition> conditions;
  std::vector<const Term*> facts;  // These hold for the elements of generated arrays.

 private:
  enum class Presence : uint8_t { kAbsent, kMaybe, kPresent };
  class Step;

  Row& item_row(const ast::FromItem& item, Scope& scope);
  void add_staged(Row& row, std::string_view table, const Moment& moment);
  void add_conditions(const ast::Expr* condition, Scope& scope);
  void add_join(Row& row);
  void enter(Row& row);
  Presence presence_in(Row& row, std::string_view name);
  std::pair<Row*, Presence> holder_of(Scope& scope, std::string_view name);
  std::optional<std::vector<std::string_view>> names_of(Row& row);
  const Term& selected(Scope& scope, std::string_view name, std::optional<size_t> position, Depth depth);

  const Term& named(const ast::Expr& name, Scope& scope, Depth depth);
  const Term* variable(std::string_view name, const Moment& moment);
  const Term& element_of(const ast::Expr& array, Scope& scope);
  const Term& membership(const ast::Expr& test, Scope& scope, Depth depth);
  const Term& opaque(const ast::Expr& expr, Scope& scope, Depth depth);
  const Term& leaf(Leaf made, uint64_t identity);

  const History& history_;
  Routes* routes_;
  std::string sealed_;
  Row* sealed_row_ = nullptr;
  std::deque<Row> rows_;
  std::deque<Scope> scopes_;
  std::deque<Ctes> ctes_;
  std::deque<Term> terms_ = std::deque<Term>(1);  // The first stands for all that is unknown.
  std::deque<ast::Expr> shapes_;
  std::deque<Leaf> leaves_;
  std::map<uint64_t, const Term*> inputs_;
  size_t steps_ = 0;
  size_t depth_ = 0;
};

// Counts the work and the depth of a walk.
class Rows::Step {
 public:
  explicit Step(Rows& rows);
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { --rows_.depth_; }

 private:
  Rows& rows_;
};

}  // namespace prunelint::verify
