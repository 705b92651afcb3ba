// The blocks and branches that are open at a statement, and what they do to that which is known.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/names/context.h"
#include "analysis/loads/tracker.h"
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
  // At ELSEIF, ELSE, WHEN or EXCEPTION.
  void end_arm();
  // With `decides`, constant conditions rule arms out.
  void begin_arm(const ast::Marker& marker, Context& context, Scope& scope, bool decides);
  // At a RETURN in the script whose own block is at `floor`.
  void jump_out(size_t floor, bool decides);

  // No run gets here.
  bool skipping() const { return !blocks_.empty() && blocks_.back().reach == Reach::kNever; }
  // Only some runs may get here.
  bool conditional() const { return !blocks_.empty() && blocks_.back().reach == Reach::kMaybe; }

  void note_statement(const ast::Statement& statement);
  // Where a DECLARE can be added; empty if nowhere.
  std::string_view declarations_end() const;

  // Variables and tables may hold anything from here on.
  void start_afresh();

 private:
  enum class Reach : uint8_t { kNever, kMaybe, kAlways };

  struct Block {
    Kind kind;
    size_t writes_before;
    Reach outside;  // of the block itself
    Reach reach;    // of its present arm
    size_t arms_walked = 0;
    bool is_exhausted = false;  // one of the arms so far is sure to run
    bool has_handler = false;
    bool has_operand = false;  // of CASE
    std::optional<Scalar> operand;
    std::string_view declarations_end;

    // Whether each run that enters it gets to the present arm.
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
