#include "commands/audit/ledger.h"

#include <utility>

#include "text/input_limits.h"

namespace prunelint::audit {
namespace {

uint64_t hash_of(const std::string& text) { return std::hash<std::string>()(text); }

}  // namespace

// Once half of the memory limit is used, only the SQL of shapes that have recurred is kept.
void Ledger::keep_query(Observation& seen, Shape& shape) {
  const size_t room = ++shape.jobs >= min_runs_ ? limits::kAuditQueryBytes : limits::kAuditQueryBytes / 2;
  const int64_t bytes = seen.job.bytes_billed.value_or(0);
  const size_t needed = query_bytes_ - shape.query.size() + seen.job.query.size();
  if (bytes <= shape.bytes || needed > room) return;
  query_bytes_ = needed;
  shape.bytes = bytes;
  shape.query = std::move(seen.job.query);
}

bool Ledger::add(Observation seen) {
  const history::Job& job = seen.job;
  const uint64_t id = hash_of(job.project + ":" + job.id);
  if (!ids_.insert(id).second) return false;
  const uint32_t producer = producers.number(seen.producer);
  if (seen.is_script) scripts_[hash_of(job.id)] = {seen.fingerprint, producer};
  if (seen.fingerprint != 0 && (seen.is_script || seen.rewrites || is_waste(seen.scan))) {
    Shape& shape = shapes_[seen.fingerprint];
    if (shape.hash == 0 && !job.query_hash.empty()) shape.hash = hash_of(job.query_hash);
    keep_query(seen, shape);
  }
  if (seen.written.empty() && seen.scanned.empty() && seen.large_unpartitioned.empty()) return true;
  for (const std::string& table : seen.large_unpartitioned)
    large_unpartitioned[names.number(table)].push_back(static_cast<uint32_t>(entries.size()));
  entries.push_back({job.query_hash.empty() ? 0 : hash_of(job.query_hash), seen.fingerprint,
                     hash_of(job.parent_id.empty() ? job.id : job.parent_id), job.bytes_billed.value_or(0),
                     job.slot_ms, job.created, job.id, names.number(seen.written), names.number(seen.scanned),
                     producer, names.number(job.user), seen.scan, seen.rewrites, job.bytes_billed.has_value(),
                     job.is_reserved});
  return true;
}

void Ledger::close() {
  for (Entry& entry : entries) {
    const auto script = scripts_.find(entry.run);
    const bool names_no_model = producers[entry.producer].model.empty();
    if (script != scripts_.end() && script->second.producer != 0 && names_no_model)
      entry.producer = script->second.producer;
    const auto shape = shapes_.find(entry.fingerprint);
    if (entry.group == 0 && shape != shapes_.end()) entry.group = shape->second.hash;
    if (entry.group == 0) entry.group = entry.fingerprint;
  }
}

std::string_view Ledger::query_of(const Entry& entry) const {
  const auto shape = shapes_.find(entry.fingerprint);
  return shape == shapes_.end() ? std::string_view() : shape->second.query;
}

std::string_view Ledger::script_of(const Entry& entry) const {
  const auto script = scripts_.find(entry.run);
  return script == scripts_.end() ? std::string_view()
                                  : query_of({.fingerprint = script->second.fingerprint});
}

}  // namespace prunelint::audit
