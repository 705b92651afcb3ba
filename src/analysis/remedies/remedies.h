// Works out what would mend a fault, as data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"
#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"
#include "analysis/pruning/target.h"
#include "analysis/values/gap.h"

namespace prunelint {

// Bounding a target by its source's own window.
struct BoundRequest {
  Context& context;
  const Relation& statement;
  const Source& target;
  const Feed* feed;  // of a MERGE
  std::string_view text;
  ast::List<ast::Assignment> assignments;  // of an UPDATE
  bool is_generated = false;
};

Remedy bound_target(const BoundRequest& request);

// The values of the partition column that the statement can affect, by its own word or by its source's.
Window needed_window(const BoundRequest& request);

// Whether the source holds every row of each partition that it touches, as far as its window tells.
bool loads_whole_partitions(const BoundRequest& request);

// The remedy for a cause that no added bound can mend.
Remedy reshape_target(const BoundRequest& request, const Read& read);

// Turns a test on a wrapped partition column into the equal test on the bare column.
Remedy unwrap(Context& context, const Judgement& judgement, std::string_view column);

// Where a statement stands in its script.
struct Placement {
  std::string_view script;
  std::string_view statement;
  // The first statement after the DECLAREs of the enclosing block; empty if none can be added.
  std::string_view declarations_end;
  std::vector<std::string>* names_taken = nullptr;
  bool is_generated = false;  // A framework wrote the statement.
};

// Moves a bound that is a subquery into a variable.
Remedy lift_subquery(Context& context, const Judgement& judgement, const Read& read,
                     const Placement& placement);

// Makes a bound in ON cover the source's window.
Remedy widen_to_source(const LoadContext& loading, const TargetWindow& bound, const Window& source,
                       GapSide side);

// Makes a delete cover exactly the source's window.
Remedy align_with_source(const LoadContext& loading, const TargetWindow& erased, const Window& source,
                         GapSide side);

// Gives a NOT MATCHED BY SOURCE clause that has no condition the source's window.
Remedy bound_clause(const LoadContext& loading, const TargetWindow& target, const Window& source,
                    std::string_view clause_head);

// The self-healing incremental form of a statement that rebuilds `target` from all of the scanned source.
Remedy incremental_form(const Feed& feed, const TablePtr& target, const Relation& scan,
                        std::string_view query);

}  // namespace prunelint
