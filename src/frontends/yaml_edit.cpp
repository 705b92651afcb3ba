#include "frontends/yaml_edit.h"

#include <algorithm>

#include "edits/speller.h"
#include "frontends/jinja/spelling.h"

namespace prunelint {
namespace {

// The end of the line that `part` ends on, so that a comment there stays with it.
std::string_view end_of_line(std::string_view part, std::string_view file) {
  return file.substr(std::min(file.find_first_of("\r\n", span_in(part, file).end), file.size()), 0);
}

// A line break and the spaces that reach the column of `part`.
std::string break_to(std::string_view part, std::string_view file) {
  const size_t offset = span_in(part, file).begin;
  const size_t line = offset == 0 ? 0 : file.find_last_of("\r\n", offset - 1) + 1;
  const std::string line_break = line_break_at(part, file);
  return line_break.substr(0, line_break.find('\n') + 1) + std::string(offset - line, ' ');
}

bool is_written_here(const DataNode& node) { return node.exact && !node.shared; }

}  // namespace

std::string yaml_string(const DerivedText& text) {
  std::string plain;
  for (const DerivedText::Piece& piece : text.pieces())
    plain += piece.setting ? "{{ " + piece.setting->formula + " }}" : std::string(text.text_of(piece));
  return jinja::string_literal(plain, '"');
}

Edits append_item(const DataNode& list, std::string_view file, const DerivedText& item) {
  if (list.kind != DataNode::Kind::kList || list.shared) return {};
  if (list.items.empty())
    return list.source == "[" ? Edits{{list.source.substr(1), yaml_string(item)}} : Edits();
  const DataNode& last = *list.items.back();
  if (!is_written_here(last)) return {};
  if (list.flow) {
    const bool on_lines =
        std::string_view(list.source.data(), last.source.data()).find('\n') != std::string_view::npos;
    return {{last.source.substr(last.source.size()),
             "," + (on_lines ? line_break_at(last.source, file) : " ") + yaml_string(item)}};
  }
  return list.source == "-"
             ? Edits{{end_of_line(last.source, file), break_to(list.source, file) + "- " + yaml_string(item)}}
             : Edits();
}

Edits add_entry(const DataNode& map, std::string_view file, const std::string& key,
                const std::vector<DerivedText>& items, bool as_list) {
  const DataNode::Entry* first = nullptr;
  const DataNode::Entry* last_scalar = nullptr;
  for (const DataNode::Entry& entry : map.entries) {
    if (!is_written_here(*entry.key)) continue;
    if (first == nullptr) first = &entry;
    if (is_written_here(*entry.value)) last_scalar = &entry;
  }
  if (first == nullptr) return {};
  const std::string line_break = break_to(first->key->source, file);
  std::string text = (first->key->text.starts_with('+') ? "+" : "") + key + ":";
  for (const DerivedText& item : items) {
    const std::string lead =
        map.flow ? std::string(&item == items.data() ? " [" : ", ") : line_break + "  - ";
    text += (as_list ? lead : " ") + yaml_string(item);
  }
  if (map.flow && as_list) text += ']';
  if (last_scalar != nullptr && !map.flow)
    return {{end_of_line(last_scalar->value->source, file), line_break + text}};
  return {{first->key->source.substr(0, 0), text + (map.flow ? ", " : line_break)}};
}

bool is_merged_in(const DataNode& map, const DataNode* value) {
  return std::ranges::none_of(map.entries, [value](const DataNode::Entry& entry) {
    return entry.value == value && !entry.key->shared;
  });
}

}  // namespace prunelint
