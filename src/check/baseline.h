// The findings that a team has accepted for now. docs/adoption.md gives the format.
#pragma once

#include <compare>
#include <map>
#include <string>

#include "check/policy.h"
#include "check/results.h"
#include "text/files.h"

namespace prunelint {

// What stays the same when a finding moves, or its file is reformatted.
struct FindingKey {
  std::string path;
  std::string rule;
  std::string model;
  std::string table;
  std::string code;  // a hash of the words that it points at
  bool is_note = false;

  auto operator<=>(const FindingKey&) const = default;
};

std::string hash_of_words_at(const Location& place);

// `folder` is absolute, and the key's path is relative to it.
FindingKey key_of(const Finding& finding, const std::string& folder);

class Baseline {
 public:
  // Throws InputError. With `may_be_new`, a file that is not there is an empty baseline.
  Baseline(const Files& files, const std::string& path, bool may_be_new);

  // Hides each entry's findings, up to its count, and lists the entries that are gone.
  void apply(Results& results, const Selection& selection) const;

  // With the results in place of the entries that the run has looked at. The others are kept.
  std::string rewritten(const Results& results, const Selection& selection) const;

 private:
  using Entries = std::map<FindingKey, size_t>;

  Entries looked_at(const Results& results, const Selection& selection) const;

  const Files& files_;
  std::string folder_;
  Entries entries_;
  std::map<std::string, std::string> moved_models_;  // Each has the path of its entries.
};

}  // namespace prunelint
