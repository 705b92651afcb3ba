#pragma once

#include <unordered_map>

#include "analysis/names/graph.h"

namespace prunelint {

enum class Purpose : uint8_t { kRows, kWatermark, kMetadata };

// Returns kWatermark if the scan only feeds MAX or MIN, and kMetadata for COUNT(*) or pseudo-columns alone.
Purpose purpose_of(Graph& graph, const Relation& scan);

// Says how directly a relation's rows reach the statement, from the most direct to the least.
enum class Feeding : uint8_t { kAlone, kFirstInJoin, kLookup };

class FeedingSearch {
 public:
  Feeding of(const Relation& relation);

 private:
  std::unordered_map<const Relation*, Feeding> known_;
};

}  // namespace prunelint
