// The ways in which a framework corrects the facts of a statement that it has written.
#pragma once

#include <string>
#include <string_view>

#include "analysis/facts/facts.h"
#include "text/source_map.h"

namespace prunelint {

// Gives the read this verdict, and no finding.
void overrule(Read& read, Verdict verdict, const Evidence& why);

// For a body that was guessed at: its findings are notes, and nothing is edited.
void doubt_sources(StatementFacts& facts);

// Replaces a rewrite by advice.
void give(Rewrite& rewrite, std::string advice, std::string snippet = {});

void add_condition(Rewrite& rewrite, std::string_view condition);

// Rendered SQL as the user wrote it, with its `ref` and the like, if it can be told.
std::string_view as_written(const SourceMap& map, std::string_view part);

}  // namespace prunelint
