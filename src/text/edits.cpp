#include "text/edits.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

constexpr size_t kContextLines = 3;

// With their line ends.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

struct DiffLine {
  char sign;
  std::string_view text;
  size_t old_index;
  size_t new_index;
};

std::string hunk(const std::vector<DiffLine>& lines, size_t begin, size_t end) {
  size_t old_count = 0;
  size_t new_count = 0;
  std::string body;
  for (size_t i = begin; i < end; ++i) {
    old_count += lines[i].sign != '+' ? 1 : 0;
    new_count += lines[i].sign != '-' ? 1 : 0;
    body.append(1, lines[i].sign).append(lines[i].text);
    if (!lines[i].text.ends_with('\n')) body += "\n\\ No newline at end of file\n";
  }
  return formatted("@@ -{},{} +{},{} @@\n", lines[begin].old_index + (old_count > 0 ? 1 : 0), old_count,
                   lines[begin].new_index + 1, new_count) +
         body;
}

// As git writes a name that would otherwise end its line or steer a terminal.
std::string name_in_diff(std::string_view path) {
  if (printable(path) == path && path.find_first_of("\"\\") == std::string_view::npos)
    return std::string(path);
  std::string name = "\"";
  for (const char c : path) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    name += is_plain ? std::string(1, c) : formatted("\\{:03o}", static_cast<unsigned char>(c));
  }
  return name + "\"";
}

}  // namespace

EditedText::EditedText(std::string_view original)
    : original_(original), text_(original), origins_(lines_of(original).size()) {
  std::iota(origins_.begin(), origins_.end(), 0);
}

void EditedText::apply(const std::vector<TextEdit>& edits) {
  std::string text;
  // Where each old line would start in the new text, were it left alone.
  std::vector<std::pair<size_t, size_t>> survivors;
  size_t copied = 0;
  auto edit = edits.begin();
  size_t index = 0;
  for (const std::string_view line : lines_of(text_)) {
    const Span span = span_in(line, text_);
    const auto take_edits = [&](size_t up_to) {
      for (; edit != edits.end() && edit->span.begin < up_to; ++edit) {
        text.append(text_, copied, edit->span.begin - copied).append(edit->text);
        copied = edit->span.end;
      }
    };
    take_edits(span.begin + 1);
    if (copied <= span.begin) survivors.emplace_back(text.size() + span.begin - copied, origins_[index]);
    take_edits(span.end == text_.size() ? span.end + 1 : span.end);
    ++index;
  }
  for (; edit != edits.end(); ++edit) text += edit->text;  // An empty text has no line to take them.
  text.append(text_, copied);
  text_ = std::move(text);

  const std::vector<std::string_view> originals = lines_of(original_);
  origins_.clear();
  auto survivor = survivors.begin();
  for (const std::string_view line : lines_of(text_)) {
    const size_t start = span_in(line, text_).begin;
    while (survivor != survivors.end() && survivor->first < start) ++survivor;
    const bool kept = survivor != survivors.end() && survivor->first < start + line.size() &&
                      survivor->second != kNewLine && originals[survivor->second] == line;
    origins_.push_back(kept ? survivor->second : kNewLine);
  }
}

std::string EditedText::diff(std::string_view path) const {
  if (text_ == original_) return {};
  const std::vector<std::string_view> old_lines = lines_of(original_);
  const std::vector<std::string_view> new_lines = lines_of(text_);
  std::vector<DiffLine> lines;
  size_t old_index = 0;
  for (size_t new_index = 0; new_index < new_lines.size() || old_index < old_lines.size();) {
    size_t next_kept = new_index;
    while (next_kept < new_lines.size() && origins_[next_kept] == kNewLine) ++next_kept;
    const size_t old_kept = next_kept < new_lines.size() ? origins_[next_kept] : old_lines.size();
    for (; old_index < old_kept; ++old_index)
      lines.push_back({'-', old_lines[old_index], old_index, new_index});
    for (; new_index < next_kept; ++new_index)
      lines.push_back({'+', new_lines[new_index], old_index, new_index});
    if (new_index == new_lines.size()) break;
    lines.push_back({' ', new_lines[new_index], old_index, new_index});
    ++old_index;
    ++new_index;
  }

  const std::string name = name_in_diff(path);
  std::string result = formatted("--- {}\n+++ {}\n", original_.empty() ? "/dev/null" : name, name);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].sign == ' ') continue;
    const size_t begin = i - std::min(i, kContextLines);
    for (size_t ahead = i; ahead < lines.size() && ahead <= i + (2 * kContextLines) + 1; ++ahead) {
      if (lines[ahead].sign != ' ') i = ahead;
    }
    result += hunk(lines, begin, std::min(lines.size(), i + 1 + kContextLines));
  }
  return result;
}

}  // namespace prunelint
