#include "check/fix_loop.h"

#include <utility>

#include "lint/fixes.h"

namespace prunelint {
namespace {

constexpr int kMaxFixRounds = 128;

}  // namespace

FixLoop::Outcome FixLoop::mend(const Results& before) const {
  Outcome outcome;
  std::string path;
  for (int round = 0; round < kMaxFixRounds; ++round) {
    const Results& latest = round == 0 ? before : outcome.results;
    EditedFiles edited = outcome.files;
    size_t fixes = 0;
    for (const FixRound& chosen : choose_fixes(latest.findings, most_daring)) {
      if (!only_path.empty() && chosen.file->path() != only_path) continue;
      path = chosen.file->path();
      edited.try_emplace(path, EditedFile{chosen.file, EditedText(chosen.file->text())})
          .first->second.text.apply(chosen.edits);
      fixes += chosen.fixes;
    }
    if (fixes == 0) return outcome;
    Results after = check_again(edited);
    // The last line of defence: a fix must leave every statement as readable as it was.
    if (after.not_analyzed > latest.not_analyzed) {
      outcome.results.errors.push_back(path +
                                       ": a fix was left out, because it would have broken a statement");
      return outcome;
    }
    after.fixed = latest.fixed + fixes;
    outcome = {std::move(edited), std::move(after)};
  }
  if (outcome.results.findings.size() < before.findings.size()) return outcome;
  outcome = {};
  outcome.results.errors.push_back(path + ": not fixed: its fixes do not settle");
  return outcome;
}

}  // namespace prunelint
