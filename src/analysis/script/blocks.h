// Tracks the blocks and branches that are open at a statement, and what they make uncertain.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/loads/tracker.h"
#include "analysis/names/context.h"
#include "analysis/state/scalar.h"
#include "syntax/statement.h"

namespace prunelint {

class Blocks {
 public:
  using Kind = ast::Marker::Kind;

  Blocks(ScriptState& script, LoadTracker& loads) : script_(script), loads_(loads) {}

  size_t depth() const { return blocks_.size(); }
  void enter(Kind kind);
  void leave();
  // Call this at ELSEIF, ELSE, WHEN or EXCEPTION.
  void end_arm();
  // If `decides` is set, an arm whose condition is constantly false is skipped.
  void begin_arm(const ast::Marker& marker, Context& context, Scope& scope, bool decides);
  // Call this at a RETURN. `floor` is the index of the outermost block of the script that returns.
  void jump_out(size_t floor, bool decides);

  // Whether no run reaches the current statement.
  bool skipping() const { return !blocks_.empty() && blocks_.back().reach == Reach::kNever; }
  // Whether only some runs may reach the current statement.
  bool conditional() const { return !blocks_.empty() && blocks_.back().reach == Reach::kMaybe; }

  bool is_in_procedure() const { return std::ranges::count(blocks_, Kind::kProcedure, &Block::kind) > 0; }

  void note_statement(const ast::Statement& statement);
  // Returns the place where a DECLARE can be added, or an empty view if there is none.
  std::string_view declarations_end() const;

  // Forgets what variables and tables hold, because they may have changed.
  void start_afresh();

 private:
  enum class Reach : uint8_t { kNever, kMaybe, kAlways };

  struct Block {
    Kind kind;
    size_t writes_before;
    Reach outside;  // Whether runs reach the block itself.
    Reach reach;    // Whether runs reach its current arm.
    size_t arms_walked = 0;
    bool is_exhausted = false;  // one of the arms so far is sure to run
    bool has_handler = false;
    bool has_operand = false;  // The block is a `CASE x WHEN ...`.
    std::optional<Scalar> operand;
    std::string_view declarations_end;

    // Whether every run that enters the block reaches its current arm.
    bool is_straight() const {
      return kind == Kind::kBranch ? arms_walked == 1 && is_exhausted : kind != Kind::kLoop && !has_handler;
    }
  };

  void forget_writes_in(const Block& block);

  ScriptState& script_;
  LoadTracker& loads_;
  std::vector<Block> blocks_;
};

}  // namespace prunelint
