#include "check/fix_loop.h"

#include <algorithm>
#include <utility>

namespace prunelint {
namespace {

constexpr int kMaxFixRounds = 128;

// The fixes that can be applied together. The rest wait for the next round.
class Round {
 public:
  // A fix is taken whole or not at all.
  void offer(const Fix& fix) {
    if (!std::ranges::all_of(fix.files, [this](const FileEdits& file) { return is_free(file); })) return;
    ++fixes;
    for (const FileEdits& file : fix.files) {
      const auto [entry, is_first] =
          files.try_emplace(file.file->path(), FileEdits{file.file, {}, file.is_new});
      // Several fixes may need the same new file.
      if (file.is_new && !is_first) continue;
      std::vector<TextEdit>& taken = entry->second.edits;
      for (const TextEdit& edit : file.edits)
        taken.insert(std::ranges::upper_bound(taken, edit.span, {}, &TextEdit::span), edit);
    }
  }

  std::map<std::string, FileEdits> files;
  size_t fixes = 0;

 private:
  // Edits that so much as touch are kept apart, since either may change what the other should be.
  bool is_free(const FileEdits& file) const {
    const auto entry = files.find(file.file->path());
    if (entry == files.end() || (file.is_new && file.edits == entry->second.edits)) return true;
    return std::ranges::all_of(file.edits, [&taken = entry->second.edits](const TextEdit& edit) {
      const auto next = std::ranges::lower_bound(taken, edit.span.begin, {},
                                                 [](const TextEdit& each) { return each.span.end; });
      return next == taken.end() || next->span.begin > edit.span.end;
    });
  }
};

}  // namespace

FixLoop::Outcome FixLoop::mend(const Results& before) const {
  Outcome outcome;
  std::string path;
  for (int round = 0; round < kMaxFixRounds; ++round) {
    const Results& latest = round == 0 ? before : outcome.results;
    Round chosen;
    const auto is_allowed = [this](const FileEdits& file) {
      return only_path.empty() || file.file->path() == only_path;
    };
    for (const Finding& finding : latest.findings) {
      if (finding.fix && finding.fix->safety <= most_daring &&
          std::ranges::all_of(finding.fix->files, is_allowed))
        chosen.offer(*finding.fix);
    }
    if (chosen.files.empty()) return outcome;
    EditedFiles edited = outcome.files;
    for (const auto& [name, file] : chosen.files)
      edited.try_emplace(path = name, EditedFile{file.file, EditedText(file.file->text()), file.is_new})
          .first->second.text.apply(file.edits);
    Results after = check_again(edited);
    // The last line of defence: a fix must leave every statement as readable as it was.
    if (after.not_analyzed > latest.not_analyzed) {
      outcome.results.errors.push_back(path +
                                       ": a fix was left out, because it would have broken a statement");
      return outcome;
    }
    after.fixed = latest.fixed + chosen.fixes;
    outcome = {std::move(edited), std::move(after)};
  }
  if (outcome.results.findings.size() < before.findings.size()) return outcome;
  outcome = {};
  outcome.results.errors.push_back(path + ": not fixed: its fixes do not settle");
  return outcome;
}

}  // namespace prunelint
