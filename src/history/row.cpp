#include "history/row.h"

#include <charconv>
#include <cmath>

#include "text/ascii.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint::history {
namespace {

std::shared_ptr<const Document> document_of(const std::vector<std::string>& names,
                                            const std::vector<std::string>& fields) {
  const auto document = std::make_shared<Document>();
  DataNode& top = document->nodes.emplace_back(DataNode{DataNode::Kind::kMap});
  document->top = &top;
  const auto add = [&document](const std::string& text) {
    return &document->nodes.emplace_back(DataNode{.kind = DataNode::Kind::kText, .text = text});
  };
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string value(trim(fields[index]));
    if (!value.empty() && !same_name(value, "null")) top.entries.push_back({add(names[index]), add(value)});
  }
  return document;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && number >= 0 && number < 0x1p62
             ? std::optional(number)
             : std::nullopt;
}

}  // namespace

Row::Row(const RecordReader& reader, const Record& record, const JsonFilter& filter)
    : path_(reader.path()), line_(record.line), filter_(filter) {
  if (!record.fault.empty()) refuse(record.fault);
  if (!reader.is_json()) {
    documents_.push_back(document_of(reader.header(), record.fields));
    return;
  }
  try {
    documents_.push_back(parse_json(record.text, path_, filter));
  } catch (const InputError&) {
    // The text may just be in a Windows code page, so try again as valid UTF-8.
    documents_.push_back(parse_json(valid_utf8(record.text), path_, filter, line_));
  }
}

void Row::warn(std::string_view cause) { warnings.push_back(formatted("{}:{}: {}", path_, line_, cause)); }

void Row::refuse(std::string_view cause) const {
  throw InputError(formatted("{}:{}: {}", path_, line_, cause));
}

const DataNode& Row::nested(const DataNode& node) {
  if (node.kind != DataNode::Kind::kText || trim(node.text).empty()) return node;
  return documents_.emplace_back(parse_json(valid_utf8(node.text), path_, filter_, line_))->root();
}

std::optional<int64_t> Row::count(const DataNode& node) const {
  if (node.is_null()) return std::nullopt;
  if (const std::optional<int64_t> whole = parse_integer(node.text); whole >= 0) return whole;
  const std::optional<double> number = number_in(node.text);
  if (!number) refuse(formatted("`{}` is not a count", excerpt(node.text, 30)));
  return std::llround(*number);
}

std::optional<Micros> Row::time(const DataNode& node) const {
  if (node.is_null()) return std::nullopt;
  // As seconds these would lie before 1973, and as days they depend on the spreadsheet's calendar and zone.
  if (const std::optional<double> serial = number_in(node.text); serial > 0 && serial < 1e8)
    refuse(
        formatted("`{}` looks like a spreadsheet's number for a date; save the column as text, such as "
                  "2026-03-01 12:00:00",
                  excerpt(node.text, 30)));
  // The API gives milliseconds in a job, and seconds in a row.
  if (const std::optional<double> number = number_in(node.text); number && *number < 1e14)
    return std::llround(*number * (*number < 1e11 ? 1e6 : 1e3));
  std::string text = node.text;
  // Some tools write nanoseconds.
  const size_t point = text.find('.');
  while (point != std::string::npos && text.find_first_not_of("0123456789", point + 1) > point + 7 &&
         text.size() > point + 7)
    text.erase(point + 7, 1);
  const std::optional<Micros> time = parse_time(text);
  if (!time) refuse(formatted("`{}` is not a time such as 2026-03-01 12:00:00", excerpt(node.text, 40)));
  return time;
}

const DataNode& either(const DataNode& first, const DataNode& second) {
  return first.is_null() ? second : first;
}

std::string dotted(const DataNode& project, const DataNode& dataset, const DataNode& table) {
  std::string name = table.text;
  for (const DataNode* part : {&dataset, &project}) {
    if (name.empty() || part->text.empty()) break;
    name.insert(0, part->text + ".");
  }
  return name;
}

}  // namespace prunelint::history
