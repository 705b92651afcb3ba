#include "data/records.h"

#include <algorithm>
#include <utility>

#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr size_t kLongestToken = 200;

// Whether an object's text so far ends in the key of an API's list.
bool ends_in_listing(std::string_view text) {
  text = trim(text);
  if (!text.ends_with(':')) return false;
  text = trim(text.substr(0, text.size() - 1));
  return text.ends_with("\"jobs\"") || text.ends_with("\"transferConfigs\"");
}

}  // namespace

RecordReader::RecordReader(std::istream& in, std::string path, size_t most_bytes)
    : in_(in, path), path_(std::move(path)), most_bytes_(most_bytes) {
  refill();
  const std::string_view start = trim(buffer_);
  const std::string_view second_line = trim(start.substr(std::min(start.find('\n'), start.size())));
  is_json_ = start.empty() || start[0] == '[' || start[0] == '{' || second_line.starts_with("{\"") ||
             second_line.starts_with('[');
  if (!is_json_) read_header();
}

bool RecordReader::refill() {
  passed_ += buffer_.size();
  at_ = 0;
  buffer_ = in_.next_part();
  return !buffer_.empty();
}

char RecordReader::take() {
  const char c = buffer_[at_++];
  if (c == '\n' || (c == '\r' && peek() != '\n')) {
    ++line_;
    line_start_ = bytes_read();
  }
  return c;
}

bool RecordReader::next(Record& record) {
  record = {};
  return is_json_ ? next_object(record) : next_row(record);
}

bool RecordReader::takes_page_token(std::string_view text) {
  const bool has_token = text.find("\"nextPageToken\"") != std::string_view::npos;
  has_more_pages_ = has_more_pages_ || has_token;
  return has_token;
}

std::optional<std::string> RecordReader::cut_warning(size_t records, std::string_view noun) const {
  // `bq query` and `bq ls` stop at these counts by default.
  constexpr size_t kRowsByDefault = 100;
  constexpr size_t kListedByDefault = 50;
  if (has_more_pages_)
    return path_ +
           ": it has a `nextPageToken`, so the list is cut and its later pages are missing; raise "
           "`--max_results`";
  if (records != kRowsByDefault && (records != kListedByDefault || noun == "rows")) return std::nullopt;
  return formatted(
      "{}: it holds exactly {} {}, which is where `bq` stops by default; see `prunelint export-sql`", path_,
      records, noun);
}

void RecordReader::refuse_size(Record& record) {
  record.fault = formatted("the record is past the limit of {} MiB", most_bytes_ >> 20);
  record.text.clear();
  record.fields.clear();
  while (peek() != kEnd && take() != '\n') continue;
}

bool RecordReader::next_object(Record& record) {
  for (int c = peek(); c != '{'; c = peek()) {
    if (c == kEnd) return false;
    record.line = line_;
    if (c == ']' && std::exchange(in_listing_, false)) {
      Record rest{.text = "{"};
      take();
      scan_object(rest);
      takes_page_token(rest.text);
    } else if (is_space(static_cast<char>(c)) || c == '[' || c == ']' || c == ',') {
      take();
    } else {
      while (peek() != kEnd && peek() != '{' && take() != '\n') continue;
      record.fault = "this is not a JSON object";
      return true;
    }
  }
  record.line = line_;
  record.offset = bytes_read();
  record.text = take();
  scan_object(record);
  // `bq ls` prints the token as an object of its own.
  if (record.fault.empty() &&
      std::ranges::count(std::string_view(record.text).substr(0, kLongestToken), ':') == 1 &&
      takes_page_token(record.text))
    record.text.clear();
  return !record.text.empty() || !record.fault.empty() || next_object(record);
}

// After a line end inside a record: whether that record was cut off, and another starts here.
bool RecordReader::starts_next_record(const Record& record, size_t column) {
  if (peek() != '{' || bytes_read() - line_start_ > column) return false;
  const std::string_view text = trim(record.text);
  return text.find('\n') == std::string_view::npos ||
         std::string_view("[,:").find(text.back()) == std::string_view::npos;
}

// Leaves the text empty where the object turns out to be a listing of records.
void RecordReader::scan_object(Record& record) {
  std::string& text = record.text;
  const size_t column = bytes_read() - line_start_ - 1;
  bool is_line_start = false;
  for (size_t depth = 1; depth > 0;) {
    if (text.size() > most_bytes_) return refuse_size(record);
    if (peek() == kEnd || (is_line_start && starts_next_record(record, column))) {
      record.fault = "the record is cut off";
      return;
    }
    const char c = take();
    is_line_start = c == '\n' || (is_line_start && is_space(c));
    if (c == '[' && depth == 1 && ends_in_listing(text)) {
      takes_page_token(text);
      in_listing_ = true;
      text.clear();
      return;
    }
    text += c;
    if (c == '{') ++depth;
    if (c == '}') --depth;
    if (c == '"' && !scan_string(text)) is_line_start = true;
  }
}

// False if the line or the input ends first.
bool RecordReader::scan_string(std::string& text) {
  while (peek() != kEnd && text.size() <= most_bytes_) {
    const size_t start = at_;
    while (at_ < buffer_.size() && buffer_[at_] != '"' && buffer_[at_] != '\\' && buffer_[at_] != '\n') ++at_;
    text.append(buffer_, start, at_ - start);
    if (at_ == buffer_.size()) continue;
    text += take();
    if (text.back() != '\\') return text.back() == '"';
    if (peek() != kEnd && peek() != '\n') text += take();
  }
  return false;
}

void RecordReader::read_header() {
  std::string_view line = trim(buffer_);
  // Excel may name the separator on a line of its own.
  if (line.starts_with("sep=")) {
    while (peek() != kEnd && line_ == 1) take();
    line = trim(std::string_view(buffer_).substr(at_));
  }
  line = line.substr(0, line.find_first_of("\r\n"));
  separator_ = *std::ranges::max_element(std::string_view(",;\t"), {},
                                         [line](char each) { return std::ranges::count(line, each); });
  Record names;
  next_row(names);
  for (const std::string& name : names.fields) header_.push_back(lower_case(trim(name)));
}

bool RecordReader::next_row(Record& record) {
  do {
    if (peek() == kEnd) return false;
    record = {line_, bytes_read(), {}, {""}};
    bool is_quoted = false;
    while (peek() != kEnd) {
      if (bytes_read() - record.offset > most_bytes_) {
        refuse_size(record);
        return true;
      }
      const char c = take();
      std::string& field = record.fields.back();
      if (!is_quoted && (c == '\n' || c == '\r')) break;
      if (c == '"' && is_quoted && peek() == '"') {
        field += take();
      } else if (c == '"' && (is_quoted || trim(field).empty())) {
        is_quoted = !is_quoted;
      } else if (c == separator_ && !is_quoted) {
        record.fields.emplace_back();
      } else {
        field += c;
      }
    }
    if (is_quoted) record.fault = "a quoted field never ends";
  } while (std::ranges::all_of(record.fields, [](const std::string& field) { return trim(field).empty(); }));
  while (!header_.empty() && record.fields.size() > header_.size() && record.fields.back().empty())
    record.fields.pop_back();
  if (record.fault.empty() && !header_.empty() && record.fields.size() != header_.size())
    record.fault =
        formatted("the row has {} fields, and the header has {}", record.fields.size(), header_.size());
  return true;
}

}  // namespace prunelint
