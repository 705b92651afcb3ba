// The settings that files are checked under: a prunelint.toml, or none.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lint/config.h"
#include "text/files.h"
#include "text/ignore_rules.h"
#include "workspace/catalog_files.h"

namespace prunelint {

struct ResolvedConfig {
  std::string folder;  // absolute, ending in a slash; empty without a configuration file
  Config config;
  IgnoreRules excluded;
  CatalogFiles catalog_files;

  bool is_configured() const { return !folder.empty(); }
  bool excludes(std::string_view absolute_path) const;
};

// Loads each configuration once. Throws InputError.
class Configs {
 public:
  Configs(Files& files, const std::optional<std::string>& config_path,
           const std::vector<std::string>& catalog_paths);

  // That of the nearest configuration at or above an absolute folder.
  const ResolvedConfig& above(const std::string& folder);
  // For a folder that is known to hold one.
  const ResolvedConfig& in(const std::string& folder);

  // What is stated of tables: in the configuration, by --catalog and by `catalog`.
  Catalog catalog_for(const ResolvedConfig& project) const;

  // About the catalogs that have been read so far.
  std::vector<std::string> warnings() const;

 private:
  const ResolvedConfig& load(const std::string& path);

  Files& files_;
  ResolvedConfig unconfigured_;
  const ResolvedConfig* forced_ = nullptr;
  CatalogFiles given_catalog_;
  std::map<std::string, ResolvedConfig> by_path_;
  std::map<std::string, const ResolvedConfig*> by_folder_;
};

// Normalised, with forward slashes and no trailing one.
std::string absolute_path(const std::string& path);
std::string parent_of(const std::string& absolute);

}  // namespace prunelint
