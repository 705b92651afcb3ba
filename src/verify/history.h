// What the statements so far have put into variables and tables. It only records, and evaluates nothing.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "catalog/catalog.h"
#include "syntax/statement.h"

namespace prunelint::verify {

// One change, with a link to the one before it. So a pointer to an event is the state at that moment.
struct Event {
  enum class Kind : uint8_t {
    kVariable,  // Without a value, it may hold anything.
    kEmptied,   // With a query, the table is replaced by its rows.
    kFilled,
    kChanged,   // The table may hold any rows.
    kAsserted,  // The script stops unless `value` holds.
    kDoubt,     // What has happened from the statement `since` on may or may not have, and more may have.
  };

  Kind kind;
  std::string name;
  const Event* before = nullptr;
  size_t statement = 0;
  size_t writes = 0;  // So many statements had changed a table before it.

  Type type = Type::kUnknown;
  const ast::Expr* value = nullptr;
  const ast::Expr* whole_value =
      nullptr;  // If several variables are set at once, each takes a field of this.
  size_t position = 0;
  const ast::Query* query = nullptr;
  ast::List<std::string_view> columns;
  size_t since = 0;
};

// A place in the script.
struct Moment {
  const Event* latest = nullptr;
  size_t statement = 0;
  size_t writes = 0;
};

inline Moment moment_before(const Event& event) { return {event.before, event.statement, event.writes}; }

class History {
 public:
  explicit History(const Catalog& catalog) : catalog_(catalog) {}

  // Returns whether the statement's nodes have to be kept.
  bool record(const ast::Statement& statement);
  Moment now() const { return now_; }
  TablePtr table(std::string_view name) const;

 private:
  Event& add(Event::Kind kind, std::string_view name);
  void record_marker(const ast::Marker& marker);
  void record_variables(const ast::SetVariables& set);
  void record_write(Event::Kind kind, std::string_view table, const ast::Query* query = nullptr,
                    ast::List<std::string_view> columns = {});

  const Catalog& catalog_;
  std::deque<Event> events_;
  Moment now_;
  std::vector<std::pair<ast::Marker::Kind, size_t>> open_blocks_;
  std::map<std::string, Type> variable_types_;
  std::map<std::string, TablePtr> created_;
  std::set<std::string> emptied_;
};

// The name under which an event has a table.
std::string staged_name(std::string_view table);

}  // namespace prunelint::verify
