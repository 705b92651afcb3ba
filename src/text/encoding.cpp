#include "text/encoding.h"

#include <utf8.h>

#include "text/unicode.h"

namespace prunelint {

std::string Decoder::decode(const std::string& path, std::string bytes, bool is_last) {
  const bool is_first = encoding_ == Encoding::kNotKnownYet;
  if (is_first) {
    // Without a mark, UTF-16 shows by the zero byte in its first character.
    const bool unmarked =
        bytes.size() >= 2 && bytes.size() % 2 == 0 && (bytes[0] == '\0') != (bytes[1] == '\0');
    encoding_ = Encoding::kUtf8;
    if (bytes.starts_with("\xFF\xFE") || (unmarked && bytes[1] == '\0')) encoding_ = Encoding::kUtf16Little;
    if (bytes.starts_with("\xFE\xFF") || (unmarked && bytes[0] == '\0')) encoding_ = Encoding::kUtf16Big;
  }
  if (encoding_ != Encoding::kUtf8) {
    if (bytes.size() % 2 != 0) throw FileError(path, "UTF-16 text ends in half a character");
    const size_t high = encoding_ == Encoding::kUtf16Little ? 1 : 0;
    for (size_t at = 0; at < bytes.size(); at += 2)
      units_ += static_cast<char16_t>(static_cast<uint8_t>(bytes[at + high]) << 8 |
                                      static_cast<uint8_t>(bytes[at + 1 - high]));
    const size_t whole = units_.size() - (!is_last && (units_.back() & 0xFC00) == 0xD800 ? 1 : 0);
    try {
      bytes = utf8::utf16to8(std::u16string_view(units_).substr(0, whole));
    } catch (const utf8::exception&) {
      throw FileError(path, "UTF-16 text holds an unpaired surrogate");
    }
    units_ = units_.substr(whole);
  }
  if (is_first) has_byte_order_mark_ = bytes.starts_with(kByteOrderMark);
  if (is_first && has_byte_order_mark_) bytes.erase(0, kByteOrderMark.size());
  return bytes;
}

std::string Decoder::encode(std::string_view text) const {
  std::string marked = std::string(has_byte_order_mark_ ? kByteOrderMark : "").append(text);
  if (encoding_ == Encoding::kUtf8) return marked;
  std::string bytes;
  for (const char16_t unit : utf8::utf8to16(marked)) {
    bytes += static_cast<char>(encoding_ == Encoding::kUtf16Little ? unit & 0xFF : unit >> 8);
    bytes += static_cast<char>(encoding_ == Encoding::kUtf16Little ? unit >> 8 : unit & 0xFF);
  }
  return bytes;
}

std::string DecodedStream::next_part() {
  std::string bytes(size_t{256} << 10, '\0');
  bytes_.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (bytes_.bad()) throw FileError(path_, "cannot be read");
  bytes.resize(static_cast<size_t>(bytes_.gcount()));
  return decoder_.decode(path_, std::move(bytes), bytes_.eof());
}

DecodedStream::int_type DecodedStream::underflow() {
  part_ = next_part();
  setg(part_.data(), part_.data(), part_.data() + part_.size());
  return part_.empty() ? traits_type::eof() : traits_type::to_int_type(part_[0]);
}

}  // namespace prunelint
