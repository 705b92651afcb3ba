#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/state/scalar.h"
#include "analysis/values/window.h"
#include "text/ascii.h"
#include "text/source_map.h"

namespace prunelint {

template <typename Value>
using NameMap = std::unordered_map<std::string_view, Value, NameHash, NameEqual>;

struct Variable {
  std::string_view name;
  Point value;
  std::optional<ValueRange> elements;       // It is set for an array.
  std::shared_ptr<const DerivedText> text;  // It is set for a constant string.
  uint32_t version = 0;                     // grows with each assignment in the script
  std::optional<Scalar> scalar;
  bool is_typed = false;  // Otherwise the type of its value may be a guess.
};

// The script's variables at the statement being analysed.
class Variables {
 public:
  const Variable* find(std::string_view name);
  uint32_t latest_version() const { return latest_version_; }

  void declare(Variable variable);
  void assign(Variable variable);
  // Makes a variable with an unknown value, which is equal only to itself.
  Variable unknown(std::string_view name, Type type);
  void forget(std::string_view name);
  // Call this after code that may have changed any variable.
  void forget_all() { forgotten_up_to_ = latest_version_; }

  void enter_block();
  // Starts another path from the top of the block: its assignments so far are set aside.
  void next_path();
  // `may_skip` means that a run may have taken none of the block's paths.
  void leave_block(bool may_skip);

  // A procedure sees only its parameters.
  void enter_call(std::vector<Variable> parameters);
  // Returns, for each parameter, whether the procedure may have changed it.
  std::vector<bool> leave_call();

 private:
  struct Change {
    std::optional<Variable> before;
    std::vector<Point> outcomes;  // one for each finished path that assigned it
    bool declared = false;
    bool on_this_path = true;
  };

  struct Block {
    NameMap<Change> changes;
    size_t paths = 0;
  };

  struct Caller {
    NameMap<Variable> variables;
    std::vector<Block> blocks;
    uint32_t forgotten_up_to;
    std::vector<VariableUse> parameters;
  };

  void restore(std::string_view name, const std::optional<Variable>& before);

  NameMap<Variable> current_;
  std::vector<Block> blocks_;
  std::vector<Caller> callers_;
  uint32_t latest_version_ = 0;
  uint32_t forgotten_up_to_ = 0;
};

}  // namespace prunelint
