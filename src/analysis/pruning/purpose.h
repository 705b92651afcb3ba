// What a source is read for.
#pragma once

#include <unordered_map>

#include "analysis/names/graph.h"

namespace prunelint {

enum class Purpose : uint8_t { kRows, kWatermark, kMetadata };

// kWatermark if it only feeds MAX or MIN; kMetadata for a bare COUNT(*) or pseudo-columns alone.
Purpose purpose_of(Graph& graph, const Relation& scan);

// From the most to the least direct way that a relation's rows reach the statement.
enum class Feeding : uint8_t { kAlone, kFirstInJoin, kLookup };

class FeedingSearch {
 public:
  Feeding of(const Relation& relation);

 private:
  std::unordered_map<const Relation*, Feeding> known_;
};

}  // namespace prunelint
