#include "analysis/names/graph.h"

#include <algorithm>

#include "text/format.h"

namespace prunelint {

Relation& Graph::add_relation(Relation::Kind kind) {
  Relation& relation = relations_.emplace_front();
  relation.kind = kind;
  return relation;
}

Scope& Graph::add_scope(Relation& owner, Scope* outer) { return scopes_.emplace_front(Scope{outer, &owner}); }

Source& Graph::add_source(Relation& relation) { return sources_.emplace_front(Source{{}, &relation}); }

Column& Graph::add_column(Relation& owner, std::string_view name) {
  spend(8);
  return columns_.emplace_front(Column{name, &owner});
}

void Graph::refuse_work() {
  throw LimitExceeded(
      formatted("the statement is past the limit of {} analysis steps", limits::kAnalysisSteps));
}

void refuse_chain() {
  throw LimitExceeded(formatted("queries feed each other past the limit of {} levels", limits::kQueryChain));
}

Descent::Descent(Graph& graph) : graph_(graph) {
  graph.spend();
  if (graph.descent_ == limits::kCombinedDepth) {
    throw LimitExceeded(formatted("expressions and queries together nest past the limit of {} levels",
                                  limits::kCombinedDepth));
  }
  ++graph.descent_;
}

bool is_live(Relation& relation) {
  if (!relation.live) {
    relation.live = relation.kind == Relation::Kind::kStatement ||
                    (relation.host != nullptr && is_live(*relation.host)) ||
                    std::ranges::any_of(relation.uses, [](const Use& use) { return is_live(*use.reader); });
  }
  return *relation.live;
}

}  // namespace prunelint
