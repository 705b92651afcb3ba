// Rows that a load inserts twice, or deletes for good.
#pragma once

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"

namespace prunelint {

// A keyed MERGE whose ON hides rows that the source may bring again.
void compare_with_on(const LoadContext& loading, const Relation& merge, const Source& target, Load& load);

// A load that replaces a window, which should be the source's own. A keyed one cannot insert a row twice.
void compare_with_erasure(const LoadContext& loading, const TargetWindow& erased, WindowConflict::Shape shape,
                          Load& load);

// A NOT MATCHED BY SOURCE that deletes from all history.
void compare_with_wipe(const LoadContext& loading, const ast::MergeClause& clause, const Relation& merge,
                       const Source& target, Load& load);

}  // namespace prunelint
