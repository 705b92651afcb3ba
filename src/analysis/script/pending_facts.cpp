#include "analysis/script/pending_facts.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "text/input_limits.h"

namespace prunelint {

namespace {

// A statement that takes rows out of a table by looking at its other rows may be there to remove the copies.
bool drops_copies(const StatementFacts& facts) {
  const Read* target = facts.target();
  if (target == nullptr || facts.kind == StatementKind::kInsert || facts.kind == StatementKind::kUpdate)
    return false;
  return std::ranges::any_of(facts.reads, [target](const Read& read) {
    return read.role == Role::kSource && !read.watermark && read.layout->name == target->layout->name;
  });
}

}  // namespace

void PendingFacts::post(StatementFacts facts, StatementRole role, const KnownTable* written,
                        const KnownTable* changed, std::vector<const KnownTable*> inputs) {
  if (drops_copies(facts)) note_write(changed, {.drops_copies = true});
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
  const bool is_a_load = facts.load && facts.load->is_listed;
  if (!may_drive_load && !is_a_load) return send(facts, role);
  if (held_.size() >= limits::kFindingsPerFile) flush();
  Held& held =
      held_.emplace_back(Held{std::move(facts), role, is_a_load ? written->key : "", writes_.size()});
  if (may_drive_load) staging_[written].statements.push_back(&held);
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

void PendingFacts::note_write(const KnownTable* table, const LaterWrites& write) {
  if (!held_.empty()) writes_.push_back({table != nullptr ? table->key : "", write});
}

void PendingFacts::add_later_writes() {
  std::unordered_map<std::string_view, LaterWrites> since;
  auto write = writes_.rbegin();
  for (Held& held : std::views::reverse(held_)) {
    for (; std::cmp_greater(writes_.rend() - write, held.writes_before); ++write)
      since[write->table] += write->effects;
    if (!held.table.empty()) (held.facts.load->later = since[held.table]) += since[""];
  }
}

void PendingFacts::flush() {
  add_later_writes();
  for (Held& held : held_) send(held.facts, held.role);
  held_.clear();
  staging_.clear();
  writes_.clear();
}

void PendingFacts::send(StatementFacts& facts, StatementRole role) {
  if (closed_) return;
  assign_cost_rules(facts, role, strict_);
  closed_ = !sink_(std::move(facts));
}

}  // namespace prunelint
