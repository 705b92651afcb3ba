// A dbt project, read from its source, from its manifest, or from both. Files are read when they are needed,
// and it is safe to share between threads.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontends/dbt/config.h"
#include "frontends/dbt/macros.h"
#include "frontends/dbt/model.h"
#include "frontends/dbt/properties.h"
#include "frontends/framework.h"

namespace prunelint::dbt {

class Project {
 public:
  // `root` is the path as reports show it. Without a manifest, it must hold a dbt_project.yml.
  Project(const Files& store, const std::string& root, FrameworkOptions given,
          std::shared_ptr<const Document> manifest);

  const Package& own() const { return parts_.front().package; }
  const Package* package(std::string_view name) const;
  std::vector<const Package*> packages() const;
  const Macros& macros(const Package& package) const;
  const Properties& properties(const Package& package) const;

  // Searches only `package_name` if that is given, or else the project and then every package.
  std::vector<const Model*> models_named(std::string_view name, std::string_view package_name = {}) const;
  // The project's own models and snapshots in the file at a path relative to the root.
  std::vector<const Model*> models_in(std::string_view path) const;
  std::vector<const Model*> own_models() const;
  const ModelText& text_of(const Model& model) const;

  // Returns null if there is no manifest.
  const DataNode* manifest() const { return manifest_ ? &manifest_->root() : nullptr; }
  const DataNode* listed_source(std::string_view source, std::string_view table) const;

  // Returns the project's entry in its own profiles.yml, or a null node if there is none.
  const DataNode& profile() const;

  LazyMap<std::string, Identity> source_identities;
  // The settings that a folder's entry in dbt_project.yml gives to all below it.
  LazyMap<const DataNode*, Config> folder_configs;

  const ProjectFiles files;
  const FrameworkOptions options;
  const Project* unedited = nullptr;  // It is the same project before fixes were applied.

 private:
  struct Contents {
    std::deque<Model> models;
    std::unordered_multimap<std::string_view, const Model*> by_name;
    std::unordered_multimap<std::string_view, const Model*> by_path;
    std::vector<std::string> property_paths;
  };

  struct Part {
    Package package;
    Lazy<std::unique_ptr<Contents>> contents;
    Lazy<std::unique_ptr<Macros>> macros;
    Lazy<std::unique_ptr<Properties>> properties;
  };

  const Part& part_of(const Package& package) const;
  const Contents& contents(const Part& part) const;
  std::vector<std::string> files_in(const Package& package, const std::string& folder) const;
  void list_files(const Package& package, Contents& contents) const;
  void find_folders(Package& package) const;
  void list_nodes(const Package& package, Contents& contents) const;
  void add_snapshots(const Package& package, const std::string& folder, const std::string& path,
                     Contents& contents) const;
  ModelText read_text(const Model& model) const;

  std::shared_ptr<const Document> manifest_;
  std::shared_ptr<const Document> profiles_;
  std::deque<Part> parts_;
  std::map<std::pair<std::string_view, std::string_view>, const DataNode*> listed_sources_;
};

// The `{% snapshot %}` block of that name, or else the whole template.
const jinja::Body& body_of(const Model& model, const ModelText& text);

// The model's first line that is not blank or a comment.
std::string_view first_line(const Model& model, const ModelText& text);

}  // namespace prunelint::dbt
