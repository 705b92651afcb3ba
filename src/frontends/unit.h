#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/facts/regions.h"
#include "catalog/catalog.h"
#include "edits/speller.h"
#include "frontends/config_fault.h"
#include "frontends/upkeep.h"
#include "syntax/parser.h"
#include "text/source_map.h"

namespace prunelint {

// The rules that a model's config suppresses.
struct IgnoredRules {
  std::vector<std::string> names;
  std::string_view at;
  bool is_shared = false;  // Other models have the same setting.
};

// The words for a statement that a framework has written. Where they are empty, its SQL keyword is used.
struct Terms {
  std::string_view create;
  std::string_view insert;
  std::string_view merge;
  std::string_view caveat;            // It says why the load's cost holds for some versions only.
  bool load_is_fixed = false;         // No setting changes the load's statement.
  bool filters_inputs = false;        // The framework writes the tests on the inputs.
  bool has_incremental_runs = false;  // The framework builds the table first, and loads it later.
};

// What is known of the text's way to BigQuery. A `safe` fix needs all of it.
struct Delivery {
  enum class Caller : uint8_t { kUnknown, kTakesScripts, kNeedsOneStatement };

  Caller caller = Caller::kUnknown;
  bool has_destination = false;
  bool may_be_changed = false;  // Code that is not followed gets the text before it is sent.
  bool rests_on_defaults =
      false;  // A run may give it other text than the defaults and first values that were read.
};

// The script that BigQuery would receive, and the way back to what the user wrote.
struct Unit {
  std::shared_ptr<SourceMap> map;
  std::string_view script;
  std::string model;
  std::vector<Problem> problems;
  std::vector<ConfigFault> faults;
  TableFinder tables;
  Regions regions;
  Terms terms;
  Delivery delivery;
  Upkeep upkeep;
  std::shared_ptr<const Speller> speller;  // It is null for SQL that the user wrote as it is.
  bool may_edit = true;
  bool may_be_no_script = false;  // Nothing but the extension of its file says that it is one.
  // The part of its file that counts as one statement for a suppression. Without one, each statement does.
  std::optional<std::string_view> extent;
  std::vector<IgnoredRules> ignored;
  std::shared_ptr<const Schedule> schedule;
  // The table that a framework says it builds, and those that it refers to, even where the script hides them.
  std::string output;
  std::vector<std::string> inputs;
  std::string assumed;  // It says which of a template's unknown conditions were taken to hold.
  // What the framework sends while the table is not there yet, if that has other text.
  std::shared_ptr<const Unit> first_build;
  Edits first_build_mend;  // They change nothing of a later run, and may mend a syntax error of that script.
  // Where the script lies in a string, this spells the text of an edit for that string, or refuses it.
  using Quoter = std::function<std::optional<std::string>(std::string_view place, std::string_view text)>;
  Quoter quote;
  // A frontend that has read the script ahead leaves its parser here, for the first analysis alone.
  // Copies of the unit share the slot.
  std::shared_ptr<std::unique_ptr<ScriptParser>> parser;

  std::unique_ptr<ScriptParser> take_parser() const {
    return parser && *parser ? std::move(*parser) : std::make_unique<ScriptParser>(script);
  }
};

// One file or model: a unit for each variant of its template.
using Variants = std::vector<Unit>;

// What a frontend makes of a file outside any framework's project.
struct FileUnits {
  std::vector<Variants> scripts;
  std::vector<TablePtr> declared;
  std::vector<std::string> errors;  // These are about records that cannot be read.
  std::vector<std::string> warnings;
  std::shared_ptr<const Declarations> declared_beside;  // It is set if the files of a folder are one whole.
  std::vector<std::string> claimed;  // These files are parts of this one, and are not checked on their own.
};

// By the path of each file.
using FolderUnits = std::map<std::string, FileUnits>;

Problem problem_of(const FileError& error);

// A unit that has nothing but a problem. `at` is a view into the file, or else its start is meant.
Unit problem_unit(SourcePtr file, Problem problem);

// For a template with more variants than are followed: says so, and withholds every edit.
void note_unexplored(Variants& units, std::string_view at);

struct TemplateValue {
  enum class Kind : uint8_t { kText, kBool, kNumber, kList };

  Kind kind = Kind::kText;
  std::string text;
  std::vector<TemplateValue> items;
};

// By their dotted names.
using TemplateValues = std::map<std::string, TemplateValue, std::less<>>;

}  // namespace prunelint
