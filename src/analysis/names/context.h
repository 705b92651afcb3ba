#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/names/graph.h"
#include "analysis/names/subject.h"
#include "analysis/values/window.h"

namespace prunelint {

// A condition that holds a date or time column within constant bounds.
struct TimeFilter {
  ColumnRef column;
  ValueRange window;
};

// What the conditions of a scope may narrow without a test that is understood.
struct SideFilters {
  bool narrow_time = false;
  std::vector<const Column*> flagged;  // A condition reads a flag that is computed from these table columns.
};

// The analysis of one statement: its graph, and what has been worked out on it so far.
struct Context {
  Context(ScriptState& script, std::string_view statement_keyword)
      : graph(script), lower_case(!statement_keyword.empty() && statement_keyword[0] >= 'a') {}

  Graph graph;
  bool lower_case;  // Whether the statement writes its keywords in lower case, which fixes then follow.
  JunctionIndex junctions;
  std::unordered_map<const ast::Expr*, Point> constants;
  std::unordered_map<const Column*, ValueRange> column_windows;
  std::unordered_map<const Scope*, std::vector<TimeFilter>> time_filters;
  std::unordered_map<const Scope*, SideFilters> side_filters;
  std::unordered_map<const Relation*, std::vector<ValueRange>> windows_inside;
};

}  // namespace prunelint
