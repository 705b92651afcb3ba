#include <charconv>

#include "lsp/protocol.h"
#include "report/style.h"
#include "text/ascii.h"
#include "workspace/configs.h"

namespace prunelint::lsp {

std::optional<std::string> path_of_uri(std::string_view uri) {
  if (!same_name(uri.substr(0, 6), "file:/")) return std::nullopt;
  uri.remove_prefix(5);
  for (const std::string_view own_host : {"///", "//localhost/"}) {
    if (uri.starts_with(own_host)) uri.remove_prefix(own_host.size() - 1);
  }
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = uri.data() + at + 1;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
#ifdef _WIN32
  if (path.size() > 2 && path[2] == ':') path.erase(0, 1);
#endif
  return absolute_path(path);
}

std::string uri_of_path(const std::string& path) { return uri_reference(absolute_path(path)); }

}  // namespace prunelint::lsp
