// What keeps a load from being compared with a full refresh.
#include <algorithm>

#include "analysis/plan/anti_joins.h"
#include "analysis/pruning/merge.h"
#include "analysis/pruning/purpose.h"
#include "analysis/rows/describe.h"
#include "catalog/table_name.h"
#include "text/format.h"

namespace prunelint {
namespace {

std::string unseen_in_write(const LoadedRows& loaded, const Load& load) {
  if (load.mode == WriteMode::kUnknown)
    return loaded.arrival.follows_delete ||
                   (loaded.target != nullptr &&
                    has_clause(*loaded.statement.merge, ast::MergeClause::When::kNotMatchedBySource))
               ? "it is not known which stored rows it takes out"
               : "what the script does before it, or the way that it matches rows, is not followed";
  if (loaded.arrival.follows_insert) return "another insert fills the same rows";
  if (loaded.arrival.follows_update && load.mode != WriteMode::kRebuild)
    return "other statements write the table too";
  if (load.replaces() && load.replaced_time.name.empty())
    return formatted("it is not known what it stores in `{}`", load.replaced->column);
  const auto is_watermark = [](const BatchFilter& filter) {
    return filter.source == BatchFilter::Source::kWatermark;
  };
  if (load.mode == WriteMode::kAppend && loaded.arrival.is_guarded &&
      std::ranges::none_of(load.batch, is_watermark))
    return "the script looks at the table first, and may skip the load";
  const auto reads_own_rows = [&loaded](Relation* scan) {
    return scan->table == &loaded.table && (loaded.target == nullptr || scan != loaded.target->relation) &&
           is_live(*scan) && purpose_of(loaded.graph(), *scan) == Purpose::kRows;
  };
  const size_t anti_joins =
      load.mode == WriteMode::kInsertMissing ? plan::anti_joins_with(loaded.plan(), loaded.table).size() : 0;
  if (!load.leaves_out_stored.empty() ||
      std::cmp_less_equal(std::ranges::count_if(loaded.graph().scans, reads_own_rows), anti_joins))
    return {};
  return "it reads back rows of its own table";
}

bool is_first_input(const plan::Node& leaf) {
  for (const plan::Node* step = &leaf; step->reader != nullptr; step = step->reader) {
    if (step->reader->as<plan::Join>() != nullptr && step != step->reader->inputs[0]) return false;
  }
  return leaf.written_in->reads_tables;
}

std::string unseen_in_plan(const LoadedRows& loaded, const plan::Batch& batch) {
  for (const plan::Node& node : loaded.plan().nodes()) {
    const auto* opaque = node.as<plan::Opaque>();
    const auto is_in_line = [&node](const plan::BatchTest& test) { return node.is_in_line_with(*test.node); };
    // In `UNPIVOT(...) JOIN rates`, a filter on the rates is not what picks the rows.
    const bool hides_filter = node.inputs.empty() && (batch.tests.empty() || is_first_input(node)) &&
                              std::ranges::none_of(batch.tests, is_in_line);
    // A filter above a PIVOT or a table function takes its rows as it would a table's.
    if (opaque != nullptr && !opaque->only_drops_copies && !node.feeds_a_single_value() &&
        (hides_filter || (!node.inputs.empty() && std::ranges::any_of(batch.tests, is_in_line))))
      return "its rows pass through a LIMIT, a PIVOT, a ROLLUP, an EXCEPT, a table function or recursion";
    const auto* scan = node.as<plan::Scan>();
    if (scan != nullptr && &node == &loaded.plan().nodes().front() && batch.tests.empty() &&
        (scan->table->table->staging || scan->table->table->facts->rebuilt))
      return formatted("`{}` may hold only one run's rows", last_part(scan->table->table_name));
  }
  return {};
}

// Whatever else makes a later run differ from the first is no filter that could be followed.
std::string unseen_without_filter(const LoadedRows& loaded, const Load& load) {
  const Regions& regions = *loaded.placement.regions;
  if (!load.batch.empty() || load.mode == WriteMode::kInsertMissing) return {};
  const auto reads_own_table = [&loaded](Relation* scan) {
    return scan->table == &loaded.table && (loaded.target == nullptr || scan != loaded.target->relation) &&
           is_live(*scan);
  };
  if (std::ranges::any_of(loaded.graph().scans, reads_own_table))
    return "its rows depend on what is stored, in a way that is not followed";
  const bool is_first_query =
      regions.first_build.empty() || regions.first_build.find(trim(regions.body)) != std::string_view::npos;
  return is_first_query
             ? ""
             : "its later runs send another query than its first build, with no filter that tells how";
}

}  // namespace

void describe_unseen(const LoadedRows& loaded, const plan::Batch& batch, Load& load) {
  load.unseen = unseen_in_write(loaded, load);
  if (!load.unseen.empty() || load.mode == WriteMode::kRebuild) return;
  if (!batch.unread.empty()) {
    load.unseen =
        batch.unread.find("{{") != std::string_view::npos
            ? "a part of its filter is only known when it runs"
            : formatted("`{}` may pick its batch, in a way that is not followed", excerpt(batch.unread));
    return;
  }
  load.unseen = unseen_in_plan(loaded, batch);
  if (load.unseen.empty()) load.unseen = unseen_without_filter(loaded, load);
}

}  // namespace prunelint
