#include "check/moves.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "syntax/keywords.h"

namespace prunelint {
namespace {

using Hashes = std::vector<uint64_t>;

uint64_t hash_of_file_name(const SourceFile& file) {
  return hash_name(file.path().substr(file.path().rfind('/') + 1) + "/");
}

// The length of `(...)` or `{...}` at the start of the text.
size_t length_of_group(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(' || text[at] == '{') ++depth;
    if ((text[at] == ')' || text[at] == '}') && --depth == 0) return at + 1;
  }
  return text.size();
}

// The names of tables and columns. Unrelated models share their config, tags, keywords and functions.
Hashes names_in(std::string_view text) {
  std::set<uint64_t> names;
  while (!text.empty()) {
    size_t length = static_cast<size_t>(std::ranges::find_if_not(text, is_word_char) - text.begin());
    const std::string_view word = text.substr(0, length);
    const std::string_view next =
        length > 0 ? text.substr(std::min(text.find_first_not_of(' ', length), text.size())) : "";
    if (word == "config" && (next.starts_with('(') || next.starts_with('{'))) {
      length = text.size() - next.size() + length_of_group(next);
    } else if (text.starts_with("{%")) {
      length = std::min(text.find("%}"), text.size());
    } else if (length > 0 && !next.starts_with('(') && !is_reserved(word)) {
      names.insert(hash_name(word));
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return {names.begin(), names.end()};
}

double likeness(const Hashes& a, const Hashes& b) {
  Hashes shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return static_cast<double>(shared.size()) /
         static_cast<double>(std::max<size_t>(a.size() + b.size() - shared.size(), 1));
}

class MoveSearch {
 public:
  explicit MoveSearch(const std::vector<SourcePtr>& added) : added_(added) {
    for (size_t index = 0; index < added.size(); ++index) {
      with_text_.emplace(added[index]->text(), index);
      for (const uint64_t name : names_.emplace_back(names_in(added[index]->text())))
        holding_[name].push_back(index);
      holding_[hash_of_file_name(*added[index])].push_back(index);
    }
  }

  void look_for(const SourcePtr& gone) {
    constexpr double kLeastLikeness = 0.5;
    const Hashes names = names_in(gone->text());
    for (const size_t index : candidates_for(*gone, names)) {
      const SourcePtr& file = added_[index];
      const double score = (file->text() == gone->text() ? 2 : likeness(names, names_[index])) +
                           (hash_of_file_name(*gone) == hash_of_file_name(*file) ? kLeastLikeness : 0);
      if (score >= kLeastLikeness) pairs.emplace(score, ChangedFile{gone, file});
    }
  }

  std::multimap<double, ChangedFile, std::greater<>> pairs;

 private:
  // Only a few files are looked at: one with the same text, and those that share its rarest names.
  std::set<size_t> candidates_for(const SourceFile& gone, Hashes names) {
    constexpr size_t kMostCandidates = 32;
    std::set<size_t> found;
    if (auto same = with_text_.extract(gone.text())) found.insert(same.mapped());
    names.push_back(hash_of_file_name(gone));
    std::ranges::sort(names, {}, [this](uint64_t name) { return holding_[name].size(); });
    for (const uint64_t name : names) {
      for (const size_t index : holding_[name]) {
        if (found.size() == kMostCandidates) return found;
        found.insert(index);
      }
    }
    return found;
  }

  const std::vector<SourcePtr>& added_;
  std::vector<Hashes> names_;
  std::multimap<std::string_view, size_t> with_text_;
  std::unordered_map<uint64_t, std::vector<size_t>> holding_;
};

}  // namespace

std::vector<ChangedFile> moves_between(const std::vector<SourcePtr>& gone,
                                       const std::vector<SourcePtr>& added) {
  if (gone.empty()) return {};
  MoveSearch search(added);
  for (const SourcePtr& file : gone) search.look_for(file);
  std::vector<ChangedFile> moves;
  std::set<SourcePtr> taken;
  for (const auto& [score, move] : search.pairs) {
    if (taken.contains(move.before) || !taken.insert(move.after).second) continue;
    taken.insert(move.before);
    moves.push_back(move);
  }
  return moves;
}

}  // namespace prunelint
