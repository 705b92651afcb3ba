#include "catalog/view.h"

#include "syntax/parser.h"

namespace prunelint {

const ast::Query* View::query() const {
  std::call_once(parsed_, [this] {
    ScriptParser parser(body_);
    const ast::Statement* statement = parser.next();
    const auto* reading = statement == nullptr ? nullptr : std::get_if<ast::Reading>(&statement->body);
    if (reading == nullptr) return;
    query_ = reading->query;
    nodes_ = parser.release_nodes();
  });
  return query_;
}

}  // namespace prunelint
