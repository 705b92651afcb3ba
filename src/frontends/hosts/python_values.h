// Follows the strings of a Python module through its assignments, from top to bottom. Nothing is run.
#pragma once

#include <string>
#include <vector>

#include "frontends/hosts/value.h"

namespace prunelint::hosts {

struct PythonModule {
  // Each text in the last form that the code gives it, with the calls that it is passed to.
  struct Text {
    Value value;
    std::vector<std::string> callees;
    bool is_shared = false;   // The code gives it several forms, so an edit could suit only one.
    bool is_piece = false;    // It is put into a longer text.
    bool is_changed = false;  // A method that is not followed, such as `replace`, makes another text of it.
  };
  std::vector<Text> texts;
  std::vector<Value>
      calls;  // Those of classes, and `@dag`. An attribute that is set later counts as an argument.
  std::vector<std::string> imports;
};

// Whether one of the bindings of a value is that of a name outside any function.
inline bool is_module_level(std::string_view binding) { return binding.starts_with("0 "); }

// `is_wanted` picks the texts. Docstrings and what is asserted or raised are left out. Throws as `parse`
// does.
PythonModule follow_python(std::string_view source, bool (*is_wanted)(std::string_view));

}  // namespace prunelint::hosts
