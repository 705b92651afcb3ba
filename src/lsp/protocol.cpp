#include "lsp/protocol.h"

#include <utility>

#include "catalog/calendar.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::lsp {
namespace {

constexpr std::string_view kLengthField = "content-length:";
constexpr size_t kLongestHeader = 4'096;

// Of an overlong line only the end is kept, which is where the next header starts after stray bytes.
bool read_header_line(std::istream& in, std::string& line) {
  line.clear();
  for (char c = '\0'; in.get(c);) {
    if (c == '\n') return true;
    if (line.size() == kLongestHeader) line.erase(0, kLongestHeader / 2);
    line += to_lower(c);
  }
  return false;
}

Message malformed(ErrorCode code, const std::string& cause) { return {.fault = Refusal(code, cause)}; }

Message parse_message(const std::string& body) {
  Json json = Json::parse(body, nullptr, false);
  if (json.is_discarded()) return malformed(ErrorCode::kParseError, "the message is not JSON");
  if (!json.is_object()) return malformed(ErrorCode::kInvalidRequest, "the message is not a JSON object");
  Message message;
  const Json& id = member(json, {"id"});
  if (id.is_string() || id.is_number()) message.id = id;
  const Json& method = member(json, {"method"});
  if (method.is_null() && (json.contains("result") || json.contains("error"))) return message;
  if (!method.is_string() || method.get_ref<const std::string&>().empty() ||
      id.is_null() != message.id.is_null()) {
    message.fault.emplace(ErrorCode::kInvalidRequest,
                          "a message needs a method, and an id that is a number or a string");
    return message;
  }
  message.method = method;
  message.params = std::move(json["params"]);
  return message;
}

}  // namespace

std::optional<Message> read_message(std::istream& in) {
  int64_t length = -1;
  bool has_header = false;
  for (std::string line; !has_header || !trim(line).empty();) {
    if (!read_header_line(in, line)) return std::nullopt;
    has_header = has_header || !trim(line).empty();
    if (const size_t at = line.rfind(kLengthField); at != std::string::npos)
      length = parse_integer(trim(std::string_view(line).substr(at + kLengthField.size()))).value_or(-1);
  }
  if (length < 0) return malformed(ErrorCode::kParseError, "the header has no valid Content-Length");
  if (std::cmp_greater(length, limits::kMessageBytes)) {
    // `ignore` may wait for the byte after its last.
    in.ignore(length - 1).get();
    return malformed(ErrorCode::kInvalidRequest,
                     formatted("the message is past the limit of {} MiB", limits::kMessageBytes >> 20));
  }
  std::string body(static_cast<size_t>(length), '\0');
  if (!in.read(body.data(), length)) return std::nullopt;
  return parse_message(body);
}

void write_message(std::ostream& out, Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  out << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
}

const Json& member(const Json& object, std::initializer_list<const char*> keys) {
  static const Json kMissing;
  const Json* value = &object;
  for (const char* key : keys) {
    const auto found = value->find(key);
    if (found == value->end()) return kMissing;
    value = &*found;
  }
  return *value;
}

}  // namespace prunelint::lsp
