#include "frontends/dbt/outline.h"

#include <algorithm>

#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

// Empty unless the text is one word, perhaps in quotes and before a comment.
std::string_view plain_value(std::string_view text) {
  text = trim(text.substr(0, text.find(" #")));
  if (text.size() > 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0])
    text = text.substr(1, text.size() - 2);
  return std::ranges::all_of(text, is_word_char) ? text : std::string_view();
}

class Outliner {
 public:
  // False for a line that the outline cannot account for.
  bool add(std::string_view line) {
    const size_t indent = line.find_first_not_of(' ');
    const std::string_view content = trim(line);
    if (content.empty() || content.starts_with('#')) return true;
    const bool is_item = content.starts_with("- ");
    if (indent == 0 && !is_item) return open_section(content);
    if (is_item && (item_indent_ == kNone || indent == item_indent_)) {
      item_indent_ = indent;
      key_indent_ = line.find_first_not_of(' ', indent + 1);
      outline.entries.push_back({section_, {}, line});
    } else if (item_indent_ == kNone || indent <= item_indent_) {
      return false;
    }
    Outline::Entry& entry = outline.entries.back();
    entry.text = {entry.text.data(), line.data() + line.size()};
    const bool is_own_key = indent == key_indent_ || indent == item_indent_;
    if (is_own_key && line.substr(key_indent_).starts_with("name:"))
      entry.name = plain_value(line.substr(key_indent_ + 5));
    return true;
  }

  Outline outline;

 private:
  static constexpr size_t kNone = std::string_view::npos;

  bool open_section(std::string_view content) {
    item_indent_ = kNone;
    section_ = content.substr(0, content.find(':'));
    const std::string_view rest = trim(content.substr(std::min(section_.size() + 1, content.size())));
    return (content == "---" && outline.entries.empty()) || section_ == "version" ||
           (std::ranges::all_of(section_, is_word_char) && (rest.empty() || rest.starts_with('#')));
  }

  std::string_view section_;
  size_t item_indent_ = kNone;
  size_t key_indent_ = kNone;
};

}  // namespace

std::optional<Outline> outline_of(std::string_view yaml) {
  Outliner outliner;
  while (!yaml.empty()) {
    const std::string_view line = yaml.substr(0, std::min(yaml.find('\n'), yaml.size() - 1) + 1);
    yaml.remove_prefix(line.size());
    if (!outliner.add(line)) return std::nullopt;
  }
  const std::vector<Outline::Entry>& entries = outliner.outline.entries;
  if (entries.empty() || std::ranges::any_of(entries, &std::string_view::empty, &Outline::Entry::name))
    return std::nullopt;
  return std::move(outliner.outline);
}

}  // namespace prunelint::dbt
