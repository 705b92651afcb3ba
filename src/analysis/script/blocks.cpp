#include "analysis/script/blocks.h"

#include <algorithm>
#include <span>

#include "analysis/script/folding.h"

namespace prunelint {

void Blocks::enter(Kind kind) {
  if (blocks_.size() > 2 * limits::kNesting) return;
  const Reach reach = blocks_.empty() ? Reach::kAlways : blocks_.back().reach;
  // A later iteration of a loop sees what the earlier ones changed.
  if (reach != Reach::kNever && (kind == Kind::kLoop || kind == Kind::kProcedure)) start_afresh();
  blocks_.push_back({kind, loads_.writes(), reach, reach});
  script_.variables.enter_block();
}

void Blocks::leave() {
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  script_.variables.leave_block(block.kind == Kind::kBranch && !block.is_exhausted);
  if (block.outside == Reach::kNever) return;
  if (block.kind == Kind::kBranch && !block.is_straight()) forget_writes_in(block);
  if (block.kind == Kind::kLoop || block.kind == Kind::kProcedure || block.has_handler) start_afresh();
}

void Blocks::end_arm() {
  Block& block = blocks_.back();
  if (block.kind == Kind::kBranch) {
    if (block.is_exhausted || block.arms_walked == 0) return;
    script_.variables.next_path();
    forget_writes_in(block);
  } else if (block.outside != Reach::kNever) {
    // An exception handler may start anywhere in its block.
    script_.variables.next_path();
    block.has_handler = true;
    block.reach = Reach::kMaybe;
    start_afresh();
  }
}

void Blocks::begin_arm(const ast::Marker& marker, Context& context, Scope& scope, bool decides) {
  Block& block = blocks_.back();
  if (block.kind != Kind::kBranch) return;
  block.reach = Reach::kNever;
  if (block.outside == Reach::kNever || block.is_exhausted) return;
  std::optional<bool> holds;
  if (marker.conditions.empty()) {
    holds = true;
  } else if (decides) {
    if (marker.conditions.size() == 2) {
      block.has_operand = true;
      block.operand = folded(context, *marker.conditions[0], scope);
    }
    std::optional<Scalar> test = folded(context, *marker.conditions.back(), scope);
    if (block.has_operand) test = equality_of(block.operand, test);
    if (test) holds = test->is_true();
  }
  if (holds == false) return;
  block.is_exhausted = holds.has_value();
  ++block.arms_walked;
  block.reach = block.is_straight() ? block.outside : Reach::kMaybe;
}

void Blocks::jump_out(size_t floor, bool decides) {
  const std::span<Block> own = std::span(blocks_).subspan(floor);
  const Reach rest = decides && std::ranges::all_of(own, &Block::is_straight) ? Reach::kNever : Reach::kMaybe;
  for (auto block = own.rbegin(); block != own.rend(); ++block) {
    block->reach = std::min(block->reach, rest);
    if (block->kind == Kind::kProcedure) break;
  }
}

void Blocks::note_statement(const ast::Statement& statement) {
  const auto* set = std::get_if<ast::SetVariables>(&statement.body);
  std::string_view& end = blocks_.back().declarations_end;
  if (end.empty() && (set == nullptr || !set->declares)) end = statement.source;
}

std::string_view Blocks::declarations_end() const {
  const auto takes_declarations = [](const Block& block) {
    return block.kind == Kind::kBegin || block.kind == Kind::kProcedure;
  };
  const Block& block = *std::find_if(blocks_.rbegin(), blocks_.rend(), takes_declarations);
  return block.has_handler ? std::string_view() : block.declarations_end;
}

void Blocks::forget_writes_in(const Block& block) {
  if (loads_.writes() == block.writes_before) return;
  script_.forget_rows();
  loads_.break_path();
}

void Blocks::start_afresh() {
  script_.variables.forget_all();
  script_.forget_rows();
  loads_.break_path();
}

}  // namespace prunelint
