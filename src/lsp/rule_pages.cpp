#include <cstdlib>
#include <filesystem>
#include <map>

#include "lsp/features.h"
#include "lsp/protocol.h"
#include "rules/table.h"
#include "workspace/disk.h"

namespace prunelint::lsp {
namespace {

std::string cache_folder() {
  for (const auto& [name, below] :
       {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", "/.cache"}}) {
    const char* folder = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
    if (folder != nullptr && *folder != '\0') return formatted("{}{}/prunelint/rules", folder, below);
  }
  return {};
}

std::string store_page(const rules::Entry& rule) {
  const std::string folder = cache_folder();
  if (folder.empty()) return {};
  const std::string path = formatted("{}/{}.md", folder, rule.name);
  try {
    std::filesystem::create_directories(folder);
    DiskFiles().write(path, rule.page());
  } catch (const std::runtime_error&) {
    return {};
  }
  return uri_of_path(path);
}

}  // namespace

const std::string& rule_page_uri(std::string_view rule) {
  static std::map<std::string_view, std::string> uris;
  const rules::Entry& entry = *rules::named(rule);
  const auto [uri, is_new] = uris.try_emplace(entry.name);
  if (is_new) uri->second = store_page(entry);
  return uri->second;
}

}  // namespace prunelint::lsp
