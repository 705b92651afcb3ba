// The one place where bytes become text, whether a file is held whole or streamed.
#pragma once

#include <cstdint>
#include <istream>
#include <streambuf>

#include "text/errors.h"

namespace prunelint {

// Decodes UTF-8, or UTF-16 of either byte order, to UTF-8 without a byte order mark.
class Decoder {
 public:
  // The first part of a file settles its encoding. Throws FileError for broken UTF-16.
  std::string decode(const std::string& path, std::string bytes, bool is_last);
  // The bytes of `text` in the encoding that was found.
  std::string encode(std::string_view text) const;

 private:
  enum class Encoding : uint8_t { kNotKnownYet, kUtf8, kUtf16Little, kUtf16Big };

  Encoding encoding_ = Encoding::kNotKnownYet;
  bool has_byte_order_mark_ = false;
  std::u16string units_;  // A part may end between two surrogates, and the first then waits here.
};

// The text of a stream, decoded a part at a time.
class DecodedStream : public std::streambuf {
 public:
  DecodedStream(std::istream& bytes, std::string path) : bytes_(bytes), path_(std::move(path)) {}

  // The next part, which is empty at the end. Throws FileError.
  std::string next_part();

 private:
  int_type underflow() override;

  std::istream& bytes_;
  std::string path_;
  Decoder decoder_;
  std::string part_;
};

}  // namespace prunelint
