// The file tests in corpus/cases. corpus/README.md describes their format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/sandbox.h"

namespace prunelint::testing {

struct Case {
  std::string name;
  std::string schema;
  std::string sql;
  std::map<std::string, Strings> directives;
  std::map<std::string, std::string> files;  // of a project, by path

  const Strings& all(const std::string& directive) const;

  // Writes the case with this SQL into the working directory, and returns the arguments that check it.
  std::string prepare(const std::string& text) const;
};

const std::vector<Case>& corpus_cases();

// Those of a folder of the corpus.
std::vector<Case> cases_in(const std::string& folder);
// Makes each case a test of its own, named as in `cases/fixes/its-name`.
void register_corpus_cases();

}  // namespace prunelint::testing
