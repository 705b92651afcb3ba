#include "check/changed_files.h"

#include <algorithm>
#include <functional>
#include <set>

#include "text/ascii.h"
#include "text/files.h"

namespace prunelint {
namespace {

std::string_view file_name(const SourceFile& file) {
  return std::string_view(file.path()).substr(file.path().rfind('/') + 1);
}

std::vector<uint64_t> distinct_words(std::string_view text) {
  std::set<uint64_t> words;
  while (!text.empty()) {
    const auto length = static_cast<size_t>(std::ranges::find_if_not(text, is_word_char) - text.begin());
    if (length > 0) words.insert(hash_name(text.substr(0, length)));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return {words.begin(), words.end()};
}

double likeness(const std::vector<uint64_t>& a, const std::vector<uint64_t>& b) {
  std::vector<uint64_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return static_cast<double>(shared.size()) /
         static_cast<double>(std::max<size_t>(a.size() + b.size() - shared.size(), 1));
}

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

// `number` is a line of the old text. A removed line is shown by the one that now follows its predecessor.
Location changed_line(const ChangedFile& file, uint32_t number) {
  const std::vector<std::string> before = code_lines(*file.before);
  const std::vector<std::string> after = code_lines(*file.after);
  const std::set<std::string_view> was(before.begin(), before.end());
  const std::set<std::string_view> is(after.begin(), after.end());
  const auto nearest_missing = [](const std::vector<std::string>& lines,
                                  const std::set<std::string_view>& other,
                                  size_t from) -> std::optional<size_t> {
    for (size_t step = 0; step <= lines.size() + from; ++step) {
      for (const size_t index : {from + step, from - step}) {
        if (index < lines.size() && !lines[index].empty() && !other.contains(lines[index])) return index;
      }
    }
    return std::nullopt;
  };
  const std::optional<size_t> removed = nearest_missing(before, is, number - 1);
  std::optional<size_t> found = nearest_missing(after, was, number - 1);
  if (removed) {
    size_t next = 0;
    for (size_t index = 0; index < *removed; ++index) {
      const auto kept = std::find(after.begin() + static_cast<ptrdiff_t>(next), after.end(), before[index]);
      if (!before[index].empty() && kept != after.end() && std::ranges::count(after, *kept) == 1)
        next = static_cast<size_t>(kept - after.begin()) + 1;
    }
    constexpr size_t kNear = 3;
    found = nearest_missing(after, was, next);
    if (!found || *found > next + kNear || *found + kNear < next) found = std::min(next, after.size() - 1);
    while (*found > 0 && after[*found].empty()) --*found;
  }
  if (!found) return {};
  const std::string_view line = trim(file.after->slice(file.after->line(static_cast<uint32_t>(*found + 1))));
  return {file.after, line.empty() ? Span() : span_in(line, file.after->text())};
}

}  // namespace

ChangedFiles::ChangedFiles(const std::vector<ChangedFile>& files) {
  std::vector<std::pair<SourcePtr, std::vector<uint64_t>>> gone;
  std::vector<std::pair<SourcePtr, std::vector<uint64_t>>> added;
  for (const ChangedFile& file : files) {
    if (file.before && file.after) by_old_path_[absolute_path(file.before->path())] = file;
    if (!file.after) gone.emplace_back(file.before, distinct_words(file.before->text()));
    if (!file.before) added.emplace_back(file.after, distinct_words(file.after->text()));
  }
  constexpr double kLeastLikeness = 0.5;
  std::multimap<double, ChangedFile, std::greater<>> pairs;
  for (const auto& [before, old_words] : gone) {
    for (const auto& [after, new_words] : added) {
      const double score =
          likeness(old_words, new_words) + (file_name(*before) == file_name(*after) ? kLeastLikeness : 0);
      if (score >= kLeastLikeness) pairs.emplace(score, ChangedFile{before, after});
    }
  }
  std::set<SourcePtr> taken;
  for (const auto& [score, file] : pairs) {
    if (taken.contains(file.before) || !taken.insert(file.after).second) continue;
    taken.insert(file.before);
    by_old_path_[absolute_path(file.before->path())] = file;
    moved_[absolute_path(file.before->path())] = absolute_path(file.after->path());
  }
}

std::string ChangedFiles::path_now(const std::string& before) const {
  const auto found = moved_.find(before);
  return found != moved_.end() ? found->second : before;
}

Location ChangedFiles::changed_near(const Location& before,
                                    const std::vector<std::string>& loading_paths) const {
  if (const auto own = by_old_path_.find(absolute_path(before.file->path())); own != by_old_path_.end()) {
    if (Location line = changed_line(own->second, before.file->position(before.span.begin).line); line.file)
      return line;
  }
  std::vector<Location> shared;
  for (const auto& [path, file] : by_old_path_) {
    if (std::ranges::binary_search(loading_paths, path)) continue;
    if (Location line = changed_line(file, 1); line.file) shared.push_back(std::move(line));
  }
  return shared.size() == 1 ? shared[0] : Location();
}

}  // namespace prunelint
