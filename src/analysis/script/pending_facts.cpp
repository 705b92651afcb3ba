#include "analysis/script/pending_facts.h"

#include <algorithm>
#include <utility>

#include "text/input_limits.h"

namespace prunelint {

void PendingFacts::post(StatementFacts facts, StatementRole role, const KnownTable* written,
                        std::vector<const KnownTable*> inputs) {
  retract_overlap_by(facts);
  const bool stages = written != nullptr && written->staging;
  if (role == StatementRole::kRebuild && facts.reads.size() == 2 && inputs.size() == 1)
    mark_as_rebuilding(inputs[0], facts.reads[0].table);
  if (stages) {
    std::vector<const KnownTable*>& known = staging_[written].inputs;
    known.insert(known.end(), inputs.begin(), inputs.end());
  } else if (role == StatementRole::kLoad) {
    mark_as_loading(std::move(inputs));
  }
  const bool may_drive_load = stages && std::ranges::any_of(facts.reads, &Read::drives_load);
  const bool loses_rows = facts.load && (facts.load->loss || facts.load->partial_partition) &&
                          facts.kind == StatementKind::kInsert;
  const bool overlaps = (facts.load && facts.load->overlap) ||
                        (facts.rows && (facts.rows->repetition || facts.rows->watermark_edge));
  const bool conflicts =
      facts.load && (facts.load->loss || facts.load->partial_partition || facts.load->duplicates);
  if ((!may_drive_load && !conflicts && !overlaps) || held_.size() >= limits::kFindingsPerFile) {
    send(facts, role);
    return;
  }
  Held& held = held_.emplace_back(Held{std::move(facts), role});
  if (may_drive_load) staging_[written].statements.push_back(&held);
  if (overlaps) overlaps_[held.facts.reads[0].layout->name].push_back(&held.facts);
  if (conflicts) conflicts_[written->key].push_back(held.facts.load.get());
  if (loses_rows) losses_[written] = held.facts.load.get();
}

// What fills a staging table drives the DML that reads it.
void PendingFacts::mark_as_loading(std::vector<const KnownTable*> tables) {
  while (!tables.empty()) {
    auto staged = staging_.extract(tables.back());
    tables.pop_back();
    if (!staged) continue;
    for (Held* statement : staged.mapped().statements) statement->role = StatementRole::kLoad;
    tables.insert(tables.end(), staged.mapped().inputs.begin(), staged.mapped().inputs.end());
  }
}

// A table that is rebuilt from nothing but a temporary one is rebuilt from what fills that.
void PendingFacts::mark_as_rebuilding(const KnownTable* table, const std::string& rebuilt) {
  const auto staged = staging_.find(table);
  if (!table->temporary || staged == staging_.end()) return;
  for (Held* statement : staged->second.statements) {
    if (statement->role != StatementRole::kQuery) continue;
    statement->role = StatementRole::kRebuild;
    statement->facts.rebuilds = rebuilt;
  }
}

// A statement that takes rows out of a table by looking at its other rows may be there to remove the copies.
void PendingFacts::retract_overlap_by(const StatementFacts& facts) {
  const Read* target = facts.target();
  if (overlaps_.empty() || target == nullptr || facts.kind == StatementKind::kInsert ||
      facts.kind == StatementKind::kUpdate)
    return;
  const auto is_of_target = [target](const Read& read) {
    return read.role == Role::kSource && !read.watermark && read.layout->name == target->layout->name;
  };
  if (std::ranges::none_of(facts.reads, is_of_target)) return;
  for (const StatementFacts* append : overlaps_[target->layout->name]) append->forget_repeats();
}

void PendingFacts::retract_loss(const KnownTable& table) {
  const auto loss = losses_.extract(&table);
  if (!loss) return;
  loss.mapped()->loss.reset();
  loss.mapped()->partial_partition.reset();
}

void PendingFacts::doubt_conflicts(const KnownTable* table, Repair repair) {
  const auto doubt = [](std::optional<WindowConflict>& conflict, bool may_be_repaired) {
    if (conflict && may_be_repaired) conflict->doubt = WindowConflict::Doubt::kRepairedLater;
  };
  const auto doubt_all = [&](const std::vector<Load*>& loads) {
    for (Load* load : loads) {
      doubt(load->duplicates, repair.clears);
      doubt(load->loss, repair.refills);
      doubt(load->partial_partition, repair.refills);
    }
  };
  if (table == nullptr) {
    for (const auto& [key, loads] : std::exchange(conflicts_, {})) doubt_all(loads);
  } else if (const auto found = conflicts_.find(table->key); found != conflicts_.end()) {
    doubt_all(found->second);
  }
}

void PendingFacts::flush() {
  for (Held& held : held_) send(held.facts, held.role);
  held_.clear();
}

void PendingFacts::send(StatementFacts& facts, StatementRole role) {
  if (closed_) return;
  assign_cost_rules(facts, role, strict_);
  closed_ = !sink_(std::move(facts));
}

}  // namespace prunelint
