// A speller turns a remedy into edits and a line of help, in the terms of the file that the user wrote.
#pragma once

#include "analysis/facts/facts.h"

namespace prunelint {

enum class Safety : uint8_t { kSafe, kUnsafe, kManual };

// What a fix tells the user.
struct Help {
  Safety safety = Safety::kManual;
  std::string advice;
  std::string condition;  // An unsafe fix is right under this condition.
  std::string snippet;
};

struct NewFile {
  std::string path;
  std::string text;
};

// The edits may lie in several statements and files. A manual fix has none.
struct Spelled : Help {
  Edits edits;
  std::vector<NewFile> new_files;
  std::string predicate;    // This is the bound on the target, or an example of one.
  std::string declaration;  // It declares a variable that the predicate needs.

  void withhold_edits();
  void add_condition(std::string_view text);
};

inline Spelled advice(std::string text, std::string snippet = {}) {
  return {{Safety::kManual, std::move(text), {}, std::move(snippet)}};
}

// What a remedy is for: a read of a statement, or a conflict between its windows.
struct Occasion {
  const StatementFacts& statement;
  const Read& read;
  const WindowConflict* conflict = nullptr;
};

class Speller {
 public:
  Speller() = default;
  Speller(const Speller&) = delete;
  Speller& operator=(const Speller&) = delete;
  virtual ~Speller() = default;

  virtual Spelled spell(const Remedy& remedy, const Occasion& occasion) const = 0;
};

Spelled spell_in_sql(const Remedy& remedy, const Occasion& occasion);

// Whether the remedy adds a predicate, as against replacing one.
bool adds_predicate(const Remedy& remedy);
// The help for such a remedy, around a `step` that says where the predicate goes.
std::string advice_around(const std::string& step, const Remedy& remedy, const Occasion& occasion);

// A line break in the style of the text around `at`, with the indentation of the line that holds it.
std::string line_break_at(std::string_view at, std::string_view text);

// The script that loads `target` from its newest partition on, in place of a rebuild.
Spelled incremental_recipe(const remedy::LoadIncrementally& load, std::string_view target);

}  // namespace prunelint
