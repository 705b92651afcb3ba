// A MERGE that is bound anew, with the queries of the script's staging tables in their places.
#pragma once

#include <algorithm>

#include "analysis/feeds/feed.h"
#include "analysis/names/binder.h"

namespace prunelint {

struct UnstagedMerge {
  UnstagedMerge(ScriptState& script, const ast::Merge& merge, Binder::Staged depth)
      : context(script, {}),
        binder(context.graph, depth),
        target(binder.bind_merge(merge)),
        feed(context, *target.relation->table->facts, binder.statement()) {}

  Context context;
  Binder binder;
  const Source& target;
  InsertedValues feed;
};

inline bool reads_staged_query(const Graph& graph) {
  return std::ranges::any_of(graph.scans, [&graph](const Relation* scan) {
    const StagedRows* rows = graph.script.rows_of(*scan->table);
    return rows != nullptr && rows->query;
  });
}

}  // namespace prunelint
