#include "check/round.h"

#include <algorithm>

namespace prunelint {

// Edits that so much as touch are kept apart, since either may change what the other should be.
bool Round::is_free(const FileEdits& file) const {
  const auto entry = files_.find(file.file->path());
  if (entry == files_.end()) return true;
  return std::ranges::all_of(file.edits, [&taken = entry->second.edits](const TextEdit& edit) {
    const auto next = std::ranges::lower_bound(taken, edit.span.begin, {},
                                               [](const TextEdit& each) { return each.span.end; });
    return next == taken.end() || next->span.begin > edit.span.end;
  });
}

// Several fixes may need the same new file, or the same change to a shared setting.
bool Round::has(const FileEdits& file) const {
  const auto entry = files_.find(file.file->path());
  return entry != files_.end() && std::ranges::all_of(file.edits, [&entry](const TextEdit& edit) {
           const auto there = std::ranges::equal_range(entry->second.edits, edit.span, {}, &TextEdit::span);
           return std::ranges::count(there, edit) > 0;
         });
}

bool Round::take(const Fix& fix) {
  if (!std::ranges::all_of(fix.files, [this](const FileEdits& file) { return is_free(file) || has(file); }))
    return false;
  for (const FileEdits& file : fix.files) {
    if (has(file)) continue;
    std::vector<TextEdit>& taken =
        files_.try_emplace(file.file->path(), FileEdits{file.file, {}, file.is_new}).first->second.edits;
    for (const TextEdit& edit : file.edits)
      taken.insert(std::ranges::upper_bound(taken, edit.span, {}, &TextEdit::span), edit);
  }
  return true;
}

EditedFiles Round::applied_to(EditedFiles edited) const {
  for (const auto& [path, file] : files_)
    edited.try_emplace(path, EditedFile{file.file, EditedText(file.file->text()), file.is_new})
        .first->second.text.apply(file.edits);
  return edited;
}

}  // namespace prunelint
