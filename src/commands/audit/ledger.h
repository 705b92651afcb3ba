// The ledger keeps only the few dozen bytes of each job that the ranking needs.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "commands/audit/observation.h"

namespace prunelint::audit {

// Interns values as small numbers. Number 0 is the empty value.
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
  uint64_t group = 0;  // The job's normalized query hash, or else its fingerprint.
  uint64_t fingerprint = 0;
  uint64_t run = 0;  // A hash of the id of the job's parent script, or else of its own id.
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
  bool is_reserved = false;
};

class Ledger {
 public:
  explicit Ledger(size_t min_runs) : min_runs_(min_runs) {}

  // Returns false for a job that was already added, as happens when two exports overlap.
  bool add(Observation seen);
  // Call this last, since a script may follow its jobs. It gives each job its group and script's producer.
  void close();

  // Returns the SQL of the costliest job of the same shape, or nothing if it was not exported or kept.
  std::string_view query_of(const Entry& entry) const;
  std::string_view script_of(const Entry& entry) const;

  std::deque<Entry> entries;
  std::map<uint32_t, std::vector<uint32_t>> large_unpartitioned;  // The readers of each table.
  Numbering<std::string> names;
  Numbering<history::Producer> producers;

 private:
  struct Shape {
    uint64_t hash = 0;
    size_t jobs = 0;
    int64_t bytes = -1;  // The bytes billed for the job that `query` is from.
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
