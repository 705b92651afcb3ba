#include "analysis/state/variables.h"

#include <utility>

#include "text/format.h"

namespace prunelint {
namespace {

constexpr size_t kMaxAlternatives = 4;

}  // namespace

const Variable* Variables::find(std::string_view name) {
  auto found = current_.find(name);
  // dbt declares this one in text that is not part of the model.
  if (found == current_.end() && same_name(name, "_dbt_max_partition")) {
    found = current_.emplace("_dbt_max_partition", unknown("_dbt_max_partition", Type::kUnknown)).first;
  }
  if (found == current_.end()) return nullptr;
  Variable& variable = found->second;
  if (variable.version <= forgotten_up_to_) variable = unknown(variable.name, variable.value.type);
  return &variable;
}

Variable Variables::unknown(std::string_view name, Type type) {
  const uint32_t version = ++latest_version_;
  return {name, opaque_point(mix(hash_name(name), version), name, type), {}, {}, version};
}

void Variables::declare(Variable variable) {
  const std::string_view name = variable.name;
  assign(std::move(variable));
  if (!blocks_.empty()) blocks_.back().changes[name].declared = true;
}

void Variables::assign(Variable variable) {
  if (!blocks_.empty()) {
    const auto [change, is_new] = blocks_.back().changes.try_emplace(variable.name);
    const auto known = current_.find(variable.name);
    if (is_new && known != current_.end()) change->second.before = known->second;
    change->second.on_this_path = true;
  }
  variable.version = ++latest_version_;
  current_.insert_or_assign(variable.name, std::move(variable));
}

void Variables::forget(std::string_view name) {
  const Variable* variable = find(name);
  assign(variable != nullptr ? unknown(variable->name, variable->value.type) : unknown(name, Type::kUnknown));
}

void Variables::enter_call(std::vector<Variable> parameters) {
  Caller& caller = callers_.emplace_back(
      Caller{std::exchange(current_, {}), std::exchange(blocks_, {}), forgotten_up_to_});
  for (Variable& parameter : parameters) {
    caller.parameters.push_back({parameter.name, latest_version_ + 1});
    assign(std::move(parameter));
  }
}

std::vector<bool> Variables::leave_call() {
  Caller& caller = callers_.back();
  std::vector<bool> changed;
  changed.reserve(caller.parameters.size());
  for (const auto& [name, version] : caller.parameters) changed.push_back(find(name)->version != version);
  current_ = std::move(caller.variables);
  blocks_ = std::move(caller.blocks);
  forgotten_up_to_ = caller.forgotten_up_to;
  callers_.pop_back();
  return changed;
}

void Variables::restore(std::string_view name, const std::optional<Variable>& before) {
  if (before) {
    current_.insert_or_assign(name, *before);
  } else {
    current_.erase(name);
  }
}

void Variables::enter_block() { blocks_.emplace_back(); }

void Variables::next_path() {
  Block& block = blocks_.back();
  ++block.paths;
  for (auto& [name, change] : block.changes) {
    if (!std::exchange(change.on_this_path, false)) continue;
    change.outcomes.push_back(find(name)->value);
    restore(name, change.before);
  }
}

void Variables::leave_block(bool may_skip) {
  const bool single_path = blocks_.back().paths == 0 && !may_skip;
  if (!single_path) next_path();
  Block block = std::move(blocks_.back());
  blocks_.pop_back();
  for (auto& [name, change] : block.changes) {
    if (single_path) {
      Variable last = *find(name);
      restore(name, change.before);
      if (!change.declared) assign(std::move(last));
      continue;
    }
    if (change.declared) continue;
    Variable merged = unknown(name, change.outcomes[0].type);
    const bool may_keep = may_skip || change.outcomes.size() < block.paths;
    if (may_keep && change.before) change.outcomes.push_back(find(name)->value);
    // Alternatives do not nest, so a long script keeps no long chain of them.
    bool flat = change.outcomes.size() <= kMaxAlternatives && (!may_keep || change.before);
    for (const Point& outcome : change.outcomes)
      flat = flat && (!outcome.anchor || outcome.anchor->alternatives.empty());
    Anchor anchor = *merged.value.anchor;
    if (flat) anchor.alternatives = std::move(change.outcomes);
    merged.value = anchored_point(std::move(anchor));
    assign(std::move(merged));
  }
}

}  // namespace prunelint
