// A few dozen bytes for each job, which is all that the ranking needs.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "commands/audit/observation.h"

namespace prunelint::audit {

// Keeps each value once. Number 0 is the empty one.
template <typename Value>
class Numbering {
 public:
  Numbering() { number({}); }

  uint32_t number(const Value& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, static_cast<uint32_t>(values_.size()));
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }
  const Value& operator[](uint32_t index) const { return *values_[index]; }

 private:
  std::map<Value, uint32_t> numbers_;
  std::vector<const Value*> values_;
};

struct Entry {
  uint64_t group = 0;  // its normalized hash, or else its fingerprint
  uint64_t fingerprint = 0;
  uint64_t run = 0;  // of its script's id, or of its own
  int64_t bytes = 0;
  int64_t slot_ms = 0;
  std::optional<Micros> created;
  std::string id;
  uint32_t written = 0;
  uint32_t scanned = 0;
  uint32_t producer = 0;
  uint32_t user = 0;
  Scan scan = Scan::kNotJudged;
  bool rewrites = false;
  bool has_bill = false;
};

class Ledger {
 public:
  explicit Ledger(size_t min_runs) : min_runs_(min_runs) {}

  // False for a job that is there already, as from two exports that overlap.
  bool add(Observation seen);
  // Gives each job its script's producer, and its group. Scripts may come after their jobs.
  void close();

  // That of the costliest job of its shape. Empty if it was not exported or not kept.
  std::string_view query_of(const Entry& entry) const;
  std::string_view script_of(const Entry& entry) const;

  std::deque<Entry> entries;
  std::map<uint32_t, std::vector<uint32_t>> large_unpartitioned;  // the entries that read each
  Numbering<std::string> names;
  Numbering<history::Producer> producers;

 private:
  struct Shape {
    uint64_t hash = 0;
    size_t jobs = 0;
    int64_t bytes = -1;  // of the job that `query` is from
    std::string query;
  };

  struct Script {
    uint64_t fingerprint;
    uint32_t producer;
  };

  void keep_query(Observation& seen, Shape& shape);

  size_t min_runs_;
  size_t query_bytes_ = 0;
  std::unordered_set<uint64_t> ids_;
  std::unordered_map<uint64_t, Shape> shapes_;
  std::unordered_map<uint64_t, Script> scripts_;
};

}  // namespace prunelint::audit
