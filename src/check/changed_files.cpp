#include "check/changed_files.h"

#include <algorithm>

#include "check/moves.h"
#include "text/files.h"

namespace prunelint {
namespace {

// The lines without their spacing. Blank lines and comments are empty.
std::vector<std::string> code_lines(const SourceFile& file) {
  std::vector<std::string> lines;
  for (uint32_t number = 1; number <= file.line_count(); ++number) {
    std::string& line = lines.emplace_back(lower_case(file.slice(file.line(number))));
    std::erase_if(line, is_space);
    if (line.starts_with("--") || line.starts_with('#') || line.starts_with("{#")) line.clear();
  }
  return lines;
}

// Of two that are as near, it gives the later.
std::optional<size_t> nearest_in(const std::vector<size_t>& sorted, size_t from) {
  if (sorted.empty()) return std::nullopt;
  const auto next = std::ranges::lower_bound(sorted, from);
  const bool is_earlier =
      next == sorted.end() || (next != sorted.begin() && from - *(next - 1) < *next - from);
  return is_earlier ? *(next - 1) : *next;
}

}  // namespace

// Lines count from 0.
class ChangedFiles::LineChanges {
 public:
  explicit LineChanges(const ChangedFile& file) : file_(file.after), after_(code_lines(*file.after)) {
    const std::vector<std::string> before = code_lines(*file.before);
    const std::set<std::string_view> was(before.begin(), before.end());
    std::map<std::string_view, std::vector<size_t>> places;
    for (size_t index = 0; index < after_.size(); ++index) {
      if (after_[index].empty()) continue;
      places[after_[index]].push_back(index);
      if (!was.contains(after_[index])) added_.push_back(index);
    }
    size_t next = 0;
    for (size_t index = 0; index < before.size(); ++index) {
      follows_.push_back(next);
      const auto kept = places.find(before[index]);
      if (kept == places.end() && !before[index].empty()) removed_.push_back(index);
      if (kept != places.end() && kept->second.size() == 1 && kept->second[0] >= next)
        next = kept->second[0] + 1;
    }
  }

  // A removed line is shown by the one that now follows its predecessor.
  Location nearest_to(size_t old_line) const {
    std::optional<size_t> found = nearest_in(added_, old_line);
    if (const std::optional<size_t> removed = nearest_in(removed_, old_line)) {
      constexpr size_t kNear = 3;
      const size_t next = follows_[*removed];
      found = nearest_in(added_, next);
      if (!found || *found > next + kNear || *found + kNear < next) found = std::min(next, after_.size() - 1);
      while (*found > 0 && after_[*found].empty()) --*found;
    }
    if (!found) return {};
    const std::string_view line = trim(file_->slice(file_->line(static_cast<uint32_t>(*found + 1))));
    return {file_, line.empty() ? Span() : span_in(line, file_->text())};
  }

 private:
  SourcePtr file_;
  std::vector<std::string> after_;
  std::vector<size_t> added_;
  std::vector<size_t> removed_;
  std::vector<size_t> follows_;  // For each old line, it has the new one after the last that was kept.
};

ChangedFiles::ChangedFiles(const std::vector<ChangedFile>& files) {
  std::vector<SourcePtr> gone;
  std::vector<SourcePtr> added;
  for (const ChangedFile& file : files) {
    if (file.after) changed_now_.insert(absolute_path(file.after->path()));
    if (file.before && file.after) present_.push_back(file);
    if (!file.after) gone.push_back(file.before);
    if (!file.before) added.push_back(file.after);
  }
  std::set<SourcePtr> have_moved;
  for (const ChangedFile& move : moves_between(gone, added)) {
    moved_[absolute_path(move.before->path())] = absolute_path(move.after->path());
    have_moved.insert(move.after);
    present_.push_back(move);
  }
  for (const ChangedFile& file : present_) by_old_path_[absolute_path(file.before->path())] = file;
  for (const SourcePtr& file : added) {
    if (!have_moved.contains(file)) present_.push_back({nullptr, file});
  }
}

std::string ChangedFiles::path_now(const std::string& before) const {
  const auto found = moved_.find(before);
  return found != moved_.end() ? found->second : before;
}

Location ChangedFiles::changed_near(const Location& before) const {
  const auto own = by_old_path_.find(absolute_path(before.file->path()));
  if (own == by_old_path_.end()) return {};
  std::shared_ptr<const LineChanges>& lines = lines_[own->first];
  if (!lines) lines = std::make_shared<LineChanges>(own->second);
  return lines->nearest_to(before.file->position(before.span.begin).line - 1);
}

Location ChangedFiles::only_change_beside(const std::set<std::string>& paths) const {
  std::vector<Location> shared;
  for (const auto& [path, file] : by_old_path_) {
    if (paths.contains(path) || shared.size() > 1) continue;
    if (Location line = changed_near({file.before}); line.file) shared.push_back(std::move(line));
  }
  return shared.size() == 1 ? shared[0] : Location();
}

}  // namespace prunelint
