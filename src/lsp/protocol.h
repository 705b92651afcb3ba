// JSON-RPC, as the Language Server Protocol frames it.
#pragma once

#include <istream>
#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace prunelint::lsp {

using Json = nlohmann::json;

enum class ErrorCode : int32_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kNotInitialized = -32002,
  kCancelled = -32800,
};

class Refusal : public std::runtime_error {
 public:
  Refusal(ErrorCode error_code, const std::string& message) : std::runtime_error(message), code(error_code) {}

  ErrorCode code;
};

// NOLINTNEXTLINE(bugprone-exception-escape): freeing JSON allocates
struct Message {
  std::string method;  // empty for a response
  Json id;             // null for a notification
  Json params;
  std::optional<Refusal> fault;  // It is set if the message is malformed.
};

// Returns nothing at the end of the input.
std::optional<Message> read_message(std::istream& in);
void write_message(std::ostream& out, Json message);

// The value at a path of keys; null if there is none.
const Json& member(const Json& object, std::initializer_list<const char*> keys);

// Returns an absolute path, or nothing if the scheme is not `file`.
std::optional<std::string> path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

}  // namespace prunelint::lsp
