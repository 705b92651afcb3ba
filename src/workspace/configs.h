// The settings that files are checked under: a prunelint.toml, or none.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lint/config.h"
#include "text/files.h"
#include "text/glob.h"
#include "workspace/catalog_files.h"

namespace prunelint {

struct ResolvedConfig {
  std::string folder;  // It is absolute and ends in a slash, or is empty without a configuration file.
  Config config;
  IgnoreRules excluded;
  std::shared_ptr<const CatalogFiles> catalog_files = std::make_shared<CatalogFiles>();

  bool is_configured() const { return !folder.empty(); }
  bool excludes(std::string_view absolute_path) const;
};

// Loads each configuration once. Throws InputError.
class Configs {
 public:
  Configs(Files& files, const std::optional<std::string>& config_path,
          const std::vector<std::string>& catalog_paths);

  // Finds the nearest configuration at or above an absolute folder.
  const ResolvedConfig& above(const std::string& folder);
  // The folder must be known to hold a configuration.
  const ResolvedConfig& in(const std::string& folder);

  // What is stated of tables: in the configuration, by --catalog and by `catalog`.
  Catalog catalog_for(const ResolvedConfig& resolved) const;

  // The absolute paths of the configurations that have been read so far.
  std::vector<std::string> paths() const;
  // These are about the catalogs that have been read so far.
  std::vector<std::string> warnings() const;

 private:
  const ResolvedConfig& load(const std::string& path);
  std::shared_ptr<const CatalogFiles> catalog_of(const ResolvedConfig& resolved);

  Files& files_;
  ResolvedConfig unconfigured_;
  const ResolvedConfig* forced_ = nullptr;
  CatalogFiles given_catalog_;
  std::map<std::string, ResolvedConfig> by_path_;
  std::map<std::vector<std::string>, std::shared_ptr<const CatalogFiles>> catalogs_;
  std::map<std::string, const ResolvedConfig*> by_folder_;
};

}  // namespace prunelint
