#include "workspace/configs.h"

#include <algorithm>
#include <filesystem>

#include "rules/table.h"
#include "text/format.h"

namespace prunelint {

bool ResolvedConfig::excludes(std::string_view absolute_path) const {
  return absolute_path.starts_with(folder) && excluded.hides(absolute_path.substr(folder.size()));
}

Configs::Configs(Files& files, const std::optional<std::string>& config_path,
                 const std::vector<std::string>& catalog_paths)
    : files_(files) {
  if (config_path) forced_ = &load(absolute_path(*config_path));
  const TemplateValues values;
  CatalogReader reader(files, values);
  for (const std::string& given : catalog_paths) {
    if (files.exists(given) && !files.is_folder(given)) {
      reader.add_file(given);
    } else if (!reader.add(absolute_path(".") + "/", given)) {
      throw InputError(given + ": no catalog file is there");
    }
  }
  given_catalog_ = reader.finish();
}

const ResolvedConfig& Configs::above(const std::string& folder) {
  if (forced_ != nullptr) return *forced_;
  const ResolvedConfig*& known = by_folder_[folder];
  if (known != nullptr) return *known;

  const size_t slash = folder.rfind('/');
  if (files_.exists(folder + "/" + std::string(kConfigFileName))) return *(known = &in(folder));
  return *(known = slash == std::string::npos ? &unconfigured_ : &above(folder.substr(0, slash)));
}

Catalog Configs::catalog_for(const ResolvedConfig& resolved) const {
  const CatalogFiles& listed = *resolved.catalog_files;
  return {{&resolved.config.tables, &given_catalog_.ddl, &given_catalog_.exported, &listed.ddl,
           &listed.exported}};
}

std::vector<std::string> Configs::paths() const {
  std::vector<std::string> all;
  all.reserve(by_path_.size());
  for (const auto& [path, resolved] : by_path_) all.push_back(path);
  return all;
}

std::vector<std::string> Configs::warnings() const {
  std::vector<std::string> all = given_catalog_.warnings;
  for (const auto& [patterns, catalog] : catalogs_)
    std::ranges::copy(catalog->warnings, std::back_inserter(all));
  return all;
}

const ResolvedConfig& Configs::in(const std::string& folder) {
  return forced_ != nullptr ? *forced_ : load(folder + "/" + std::string(kConfigFileName));
}

const ResolvedConfig& Configs::load(const std::string& path) {
  const auto [entry, is_new] = by_path_.try_emplace(path);
  ResolvedConfig& resolved = entry->second;
  if (!is_new) return resolved;
  resolved.folder = path.substr(0, path.rfind('/') + 1);
  resolved.config = parse_config(files_.source(shown_path(path)), rules::names(), rules::groups());
  for (const Config::Pattern& pattern : resolved.config.exclude) {
    resolved.excluded.add(pattern.text.starts_with("./") ? pattern.text.substr(1) : pattern.text);
  }
  resolved.catalog_files = catalog_of(resolved);
  return resolved;
}

// The folders of several teams may list one catalog, which is then read once, unless its templates may
// differ.
std::shared_ptr<const CatalogFiles> Configs::catalog_of(const ResolvedConfig& resolved) {
  const Config& config = resolved.config;
  std::vector<std::string> key = {config.template_values.empty() ? "" : resolved.folder};
  for (const Config::Pattern& pattern : config.catalog)
    key.push_back(absolute_path((std::filesystem::path(resolved.folder) / pattern.text).generic_string()));
  if (const auto known = catalogs_.find(key); known != catalogs_.end()) return known->second;
  CatalogReader reader(files_, config.template_values);
  for (const Config::Pattern& pattern : config.catalog) {
    if (!reader.add(resolved.folder, pattern.text))
      throw InputError(formatted("{}: no file matches the catalog `{}`", pattern.place, pattern.text));
  }
  return catalogs_[key] = std::make_shared<CatalogFiles>(reader.finish());
}

}  // namespace prunelint
