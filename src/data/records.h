// Cuts an export into its records without holding it: JSON objects in any arrangement, or the rows of a CSV
// file.
#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "text/encoding.h"

namespace prunelint {

struct Record {
  size_t line = 0;
  size_t offset = 0;                // in the text as UTF-8, without a byte order mark
  std::string text;                 // of a JSON object
  std::vector<std::string> fields;  // of a CSV row
  std::string fault;                // why it cannot be read; the next record still can
};

class RecordReader {
 public:
  // Throws InputError, here and later, for a stream that cannot be read.
  RecordReader(std::istream& in, std::string path, size_t most_bytes);

  bool is_json() const { return is_json_; }
  // The names of the columns of a CSV file, in lower case.
  const std::vector<std::string>& header() const { return header_; }
  const std::string& path() const { return path_; }
  size_t bytes_read() const { return passed_ + at_; }

  // Words a warning if the list that has been read, with so many records, is probably cut short.
  std::optional<std::string> cut_warning(size_t records, std::string_view noun) const;
  // False at the end.
  bool next(Record& record);

 private:
  static constexpr int kEnd = -1;

  int peek() { return at_ < buffer_.size() || refill() ? static_cast<unsigned char>(buffer_[at_]) : kEnd; }
  char take();
  bool refill();
  void read_header();
  bool next_object(Record& record);
  void scan_object(Record& record);
  bool scan_string(std::string& text);
  bool starts_next_record(const Record& record, size_t column);
  bool next_row(Record& record);
  void refuse_size(Record& record);
  bool takes_page_token(std::string_view text);

  DecodedStream in_;
  std::string path_;
  size_t most_bytes_;
  std::string buffer_;
  size_t at_ = 0;
  size_t passed_ = 0;  // before the buffer
  size_t line_ = 1;
  size_t line_start_ = 0;

  bool is_json_ = false;
  bool has_more_pages_ = false;
  bool in_listing_ = false;  // of an API's reply, whose other members are no records
  char separator_ = ',';
  std::vector<std::string> header_;
};

}  // namespace prunelint
