// Traces generated SQL back to its source by matching text, since JavaScript strings keep no origin.
#pragma once

#include <string_view>

#include "frontends/dataform/graph.h"

namespace prunelint::dataform {

// A piece has no setting only if it is the same in every incremental run. The formula of a setting is its
// placeholder, if that means the same in the action's config.
class Tracer {
 public:
  Tracer(const Graph& graph, const Source& source)
      : graph_(graph), source_(source), file_(source.file->text()) {}

  // `within` is the part of the file to look in, and `fallback` the origin of what is not found there.
  void trace(std::string_view text, std::string_view within, std::string_view fallback,
             DerivedText& out) const;
  void trace_value(std::string_view value, std::string_view placeholder, DerivedText& out) const;

 private:
  struct Search;

  void run(Search search, DerivedText& out) const;
  void add_unmatched(const Search& search, std::string_view text, DerivedText& out) const;
  void follow(Search& search, size_t position, DerivedText& out) const;
  void add_value(std::string_view value, std::string_view placeholder, bool varies, size_t depth,
                 DerivedText& out) const;
  size_t best_match(const Search& search, size_t offset) const;
  bool means_the_same_in_config(std::string_view code) const;

  const Graph& graph_;
  const Source& source_;
  std::string_view file_;
};

// Returns the query's placeholders, at any depth, other than table names and choices by `incremental()`.
std::vector<std::string_view> open_placeholders(const Source& source);

// The text with a hole wherever `later`, the same text under another clock, differs from it.
DerivedText with_clock_holes(DerivedText text, std::string_view later);

}  // namespace prunelint::dataform
