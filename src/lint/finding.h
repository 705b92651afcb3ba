#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/cost/billing.h"
#include "analysis/facts/facts.h"
#include "text/edits.h"
#include "text/source_file.h"

namespace prunelint {

enum class Severity : uint8_t { kOff, kNote, kWarning, kError };

std::string_view name_of(Severity severity);
std::string_view name_of(Safety safety);
std::string_view name_of(Role role);
std::optional<Severity> severity_named(std::string_view name);

struct Label {
  Location location;
  std::string text;
};

struct Fix {
  Safety safety = Safety::kManual;
  std::string advice;
  std::string condition;
  std::string snippet;
  SourcePtr file;
  std::vector<TextEdit> edits;  // in order

  void withhold_edits();
};

// With its condition.
std::string advice_of(const Fix& fix);

struct Finding {
  std::string_view rule;
  Severity severity = Severity::kWarning;
  std::string message;
  Label primary;
  std::vector<Label> related;
  std::string consequence;
  std::string table;
  std::optional<Role> role;
  std::string model;
  std::shared_ptr<const Schedule> schedule;
  std::optional<Fix> fix;
  std::optional<ReadCost> cost;
  Location scope;  // its statement or model, in the file that the user wrote
};

}  // namespace prunelint
