#include "catalog/view.h"

#include "syntax/parser.h"
#include "text/input_limits.h"

namespace prunelint {

namespace {

size_t unions_in(const ast::Query& query) {
  size_t count = query.operands.empty() ? 0 : query.operands.size() - 1;
  for (const auto& cte : query.with) count += unions_in(*cte.query);
  return count;
}

}  // namespace

const ast::Query* View::query() const {
  std::call_once(parsed_, [this] {
    ScriptParser parser(body_);
    const ast::Statement* statement = parser.next();
    const auto* reading = statement == nullptr ? nullptr : std::get_if<ast::Reading>(&statement->body);
    if (reading == nullptr) return;
    query_ = reading->query;
    nodes_ = parser.release_nodes();
    unions_ = query_ != nullptr ? unions_in(*query_) : 0;
  });
  return query_;
}

bool View::is_too_wide_to_follow() const {
  return query() != nullptr && unions_ > limits::kUnionsOfFollowedModel;
}

}  // namespace prunelint
