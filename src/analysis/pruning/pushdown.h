// Judges a source by the filters that reach its scan through CTEs, views, unions and joins.
#pragma once

#include <map>
#include <vector>

#include "analysis/names/context.h"
#include "analysis/names/subject.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

struct Reach {
  Judgement judgement;
  ValueRange window;
  std::string_view entry;  // The statement names a view here, through which the worst path leads.  // The
                           // values that the partition column can take at the scan.
};

class Pushdown {
 public:
  explicit Pushdown(Context& context) : context_(context), graph_(context.graph) {}

  // The scan must be of a table that is known to have partitions.
  Reach judge_scan(Relation& scan);
  // For a table whose layout is not known, and a column of it that holds a time.
  Reach judge_as_partitioned_on(Relation& scan, std::string_view name);

 private:
  // Returns the worst result among the relation's readers. The subject's carriers are its output columns.
  Reach above(Relation& relation, const TrackedColumn& subject);
  Reach through(const Use& use, TrackedColumn subject);
  Reach through_select(Relation& select, TrackedColumn subject);
  Reach in_from_and_where(Scope& scope, const TrackedColumn& subject);
  Reach under(const ast::Expr* condition, Scope& scope, const TrackedColumn& subject);
  std::vector<WrappedColumn> outputs_of(Relation& select, const TrackedColumn& subject);

  Context& context_;
  Graph& graph_;
  std::map<std::vector<uintptr_t>, Reach> known_;
};

// Whether the column reaches the statement's result, or a test or a group on the way there.
bool is_used(Graph& graph, Column& column);

// The select's window functions whose result is used.
std::vector<const ast::Expr*> used_windows(Graph& graph, Relation& select);

// Whether each of the window functions is partitioned by the subject, wrapped at most `layers` times.
bool all_partitioned_by(Context& context, const Relation& select,
                        const std::vector<const ast::Expr*>& windows, const TrackedColumn& subject,
                        const WrappedColumn& filtered);

}  // namespace prunelint
