// What the query that fills a staged table, or a framework's model, shows of one of its columns.
#pragma once

#include "analysis/names/graph.h"
#include "catalog/calendar.h"

namespace prunelint {

struct UpstreamColumn {
  Type type = Type::kUnknown;
  TimeUnit grid = TimeUnit::kMicrosecond;  // Every value is the start of such a period.
  bool is_clock = false;                   // `CURRENT_TIMESTAMP() AS seen_at` is a time of loading.
  bool is_literal = false;                 // `'EUR' AS currency` is the same in every row.
};

// It is null if the query is not known.
std::shared_ptr<const View> query_behind(ScriptState& script, const KnownTable& table);

// It renders the model, so it is asked only just before a fault is reported.
UpstreamColumn upstream_of(Graph& graph, const Column& base);

}  // namespace prunelint
