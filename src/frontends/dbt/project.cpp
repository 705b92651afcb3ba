#include "frontends/dbt/project.h"

#include <algorithm>

#include "frontends/dbt/context.h"
#include "frontends/jinja/walk_guard.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.substr(0, std::min(path.rfind('.'), path.rfind(".sql.j"))));
}

bool is_template(const Package& package, std::string_view path) {
  const bool is_suffixed =
      path.ends_with(".sql.j2") || path.ends_with(".sql.jinja") || path.ends_with(".sql.jinja2");
  return path.ends_with(".sql") ||
         (is_suffixed && package.settings->root()["flags"]["allow_jinja_file_extensions"].truth);
}

Model& add_model(std::deque<Model>& models, Model::Kind kind, const Package& package,
                 const std::string& folder, const std::string& below) {
  Model& model = models.emplace_back();
  model.kind = kind;
  model.name = stem_of(below);
  model.package = &package;
  model.path = folder + below;
  for (size_t at = 0, slash = below.find('/'); slash != std::string::npos;
       at = slash + 1, slash = below.find('/', at))
    model.folders.push_back(below.substr(at, slash - at));
  return model;
}

ModelText parsed(SourcePtr file) {
  ModelText text{std::move(file), std::make_shared<jinja::Body>()};
  try {
    text.tree = std::make_shared<jinja::Body>(jinja::parse_template(text.file->text()));
  } catch (const jinja::SyntaxError& error) {
    text.problem = {jinja::describe(error), error.where, !error.past_limit};
  }
  return text;
}

// A manifest from before dbt 1.6 does not name its project, whose nodes come first.
std::string project_named_in(const DataNode& manifest) {
  const std::string& name = manifest["metadata"]["project_name"].text;
  const std::vector<DataNode::Entry>& nodes = manifest["nodes"].entries;
  return !name.empty() || nodes.empty() ? name : (*nodes[0].value)["package_name"].text;
}

// A versioned model's file is `name_v2.sql`, and so is its name here.
std::string name_of(const DataNode& node) {
  return node["resource_type"].text == "snapshot" ? node["name"].text
                                                  : stem_of(node["original_file_path"].text);
}

}  // namespace

Project::Project(const Files& store, const std::string& root, FrameworkOptions given,
                 std::shared_ptr<const Document> manifest)
    : files(store), options(std::move(given)), manifest_(std::move(manifest)) {
  Package& project = parts_.emplace_back().package;
  if (store.exists(root + std::string(kProjectFile))) project = read_package(files, root);
  if (manifest_ && project.name != project_named_in(manifest_->root()))
    project = {project_named_in(manifest_->root()), root};
  if (project.has_source()) {
    find_folders(project);
    for (Package& package : installed_packages(files, project))
      find_folders(parts_.emplace_back().package = std::move(package));
    // profiles.yml is not part of the project and may be a template, so its faults are not reported.
    if (store.exists(root + "profiles.yml")) profiles_ = parse_yaml(files.read(root + "profiles.yml"));
  }
  if (!manifest_) return;
  for (const char* section : {"nodes", "macros"}) {
    for (const auto& [id, node] : manifest_->root()[section].entries) {
      const std::string& name = (*node)["package_name"].text;
      if (package(name) == nullptr)
        parts_.emplace_back().package = {name, formatted("{}dbt_packages/{}/", root, name)};
    }
  }
  for (const auto& [id, node] : manifest_->root()["sources"].entries)
    listed_sources_[{(*node)["source_name"].text, (*node)["name"].text}] = node;
}

void Project::find_folders(Package& package) const {
  set_folders(package, [&](const DataNode& path) {
    if (!jinja::has_markup(path.text)) return path.text;
    const jinja::Allowance allowance;
    Context context(*this, package, Phase::kProjectFile);
    jinja::VariantSearch variants;
    const jinja::Value value = rendered_value(path, package.settings->file, context, variants);
    if (const jinja::Value& shown = jinja::revealed(value); jinja::is_known(shown))
      return std::string(shown.characters());
    files.report(package.settings->file,
                 {"the folder that this template names is not known, so the usual one is read", path.source});
    return std::string();
  });
}

const Package* Project::package(std::string_view name) const {
  const auto found =
      std::ranges::find_if(parts_, [name](const Part& part) { return part.package.name == name; });
  return found == parts_.end() ? nullptr : &found->package;
}

std::vector<const Package*> Project::packages() const {
  std::vector<const Package*> all;
  all.reserve(parts_.size());
  for (const Part& part : parts_) all.push_back(&part.package);
  return all;
}

const Project::Part& Project::part_of(const Package& package) const {
  return *std::ranges::find_if(parts_, [&package](const Part& part) { return &part.package == &package; });
}

const Macros& Project::macros(const Package& package) const {
  return *part_of(package).macros.get([&] {
    auto macros = std::make_unique<Macros>(&files, &package == &own() && package.has_source());
    for (const std::string& folder : package.macro_folders) {
      for (const std::string& below : files_in(package, folder)) {
        if (is_template(package, below))
          macros->add(files.read(formatted("{}{}{}", package.root, folder, below)));
      }
    }
    if (package.has_source()) return macros;
    for (const auto& [id, node] : manifest_->root()["macros"].entries) {
      if ((*node)["package_name"].text == package.name)
        macros->add(std::make_shared<SourceFile>(package.root + (*node)["original_file_path"].text,
                                                 (*node)["macro_sql"].text));
    }
    return macros;
  });
}

const Properties& Project::properties(const Package& package) const {
  const Part& part = part_of(package);
  const Contents& listed = contents(part);
  return *part.properties.get([&] {
    auto properties = std::make_unique<Properties>(files);
    for (const std::string& path : listed.property_paths) properties->add(files.read(package.root + path));
    return properties;
  });
}

void Project::add_snapshots(const Package& package, const std::string& folder, const std::string& path,
                            Contents& contents) const {
  const SourcePtr file = files.read(package.root + folder + path);
  if (is_yaml(path)) {
    if (file->text().find("relation:") == std::string_view::npos) return;
    const std::shared_ptr<const Document> document = files.parse(file);
    for (const DataNode* node : document->root()["snapshots"].items) {
      if ((*node)["relation"].is_null()) continue;
      Model& model = add_model(contents.models, Model::Kind::kSnapshot, package, folder, path);
      model.name = (*node)["name"].text;
      model.text.get([&] { return ModelText{file, std::make_shared<jinja::Body>()}; });
    }
    return;
  }
  const ModelText text = parsed(file);
  if (text.problem) files.report(file, *text.problem);
  for (const jinja::Node& node : *text.tree) {
    if (node.keyword != "snapshot") continue;
    Model& model = add_model(contents.models, Model::Kind::kSnapshot, package, folder, path);
    model.folders.push_back(std::exchange(model.name, std::string(node.name)));
    model.text.get([&text] { return ModelText(text); });
  }
}

std::vector<std::string> Project::files_in(const Package& package, const std::string& folder) const {
  const std::string path = package.root + folder;
  std::vector<std::string> paths = files.store.files_below(path);
  if (const std::string refusal = paths.empty() ? files.store.refusal_of(path) : "";
      !refusal.empty() && files.store.exists(path))
    files.report(package.settings->file, {formatted("the folder `{}`, because {}", folder, refusal)});
  if (!package.ignored.empty())
    std::erase_if(paths, [&](const std::string& below) { return package.ignored.hides(folder + below); });
  return paths;
}

void Project::list_files(const Package& package, Contents& contents) const {
  for (const auto* folders : {&package.model_folders, &package.snapshot_folders, &package.seed_folders,
                              &package.macro_folders, &package.other_folders}) {
    for (const std::string& folder : *folders) {
      for (const std::string& below : files_in(package, folder)) {
        if (is_yaml(below)) contents.property_paths.push_back(folder + below);
        if (folders == &package.seed_folders) {
          if (below.ends_with(".csv")) add_model(contents.models, Model::Kind::kSeed, package, folder, below);
        } else if (folders == &package.snapshot_folders) {
          if (is_template(package, below) || is_yaml(below)) add_snapshots(package, folder, below, contents);
        } else if (folders == &package.model_folders && is_yaml(below)) {
          add_snapshots(package, folder, below, contents);
        } else if (folders == &package.model_folders &&
                   (is_template(package, below) || below.ends_with(".py"))) {
          add_model(contents.models, below.ends_with(".py") ? Model::Kind::kPython : Model::Kind::kModel,
                    package, folder, below);
        }
      }
    }
  }
}

void Project::list_nodes(const Package& package, Contents& contents) const {
  std::unordered_map<std::string, Model*> on_disk;
  for (Model& model : contents.models) on_disk.emplace(model.name, &model);
  for (const auto& [id, listed] : manifest_->root()["nodes"].entries) {
    const DataNode& node = *listed;
    if (node["package_name"].text != package.name) continue;
    if (const auto found = on_disk.find(name_of(node)); found != on_disk.end())
      found->second->listed = listed;
    if (package.has_source()) continue;
    Model::Kind kind = node["language"].text == "python" ? Model::Kind::kPython : Model::Kind::kModel;
    if (id->text.starts_with("snapshot.")) kind = Model::Kind::kSnapshot;
    if (id->text.starts_with("seed.")) kind = Model::Kind::kSeed;
    std::string path = node["original_file_path"].text;
    std::ranges::replace(path, '\\', '/');
    Model& model = add_model(contents.models, kind, package, "", path);
    if (kind == Model::Kind::kSnapshot) model.name = name_of(node);
    model.listed = listed;
  }
}

const Project::Contents& Project::contents(const Part& part) const {
  return *part.contents.get([&] {
    auto contents = std::make_unique<Contents>();
    list_files(part.package, *contents);
    if (manifest_) list_nodes(part.package, *contents);
    for (const Model& model : contents->models) {
      contents->by_name.emplace(model.name, &model);
      contents->by_path.emplace(model.path, &model);
    }
    return contents;
  });
}

std::vector<const Model*> Project::models_named(std::string_view name, std::string_view package_name) const {
  std::vector<const Model*> models;
  for (const Part& part : parts_) {
    if (!models.empty() || (!package_name.empty() && part.package.name != package_name)) continue;
    for (auto [each, end] = contents(part).by_name.equal_range(name); each != end; ++each)
      models.push_back(each->second);
  }
  std::ranges::sort(models, {}, &Model::path);
  return models;
}

std::vector<const Model*> Project::models_in(std::string_view path) const {
  std::vector<const Model*> models;
  for (auto [each, end] = contents(parts_.front()).by_path.equal_range(path); each != end; ++each) {
    if (each->second->kind <= Model::Kind::kSnapshot) models.push_back(each->second);
  }
  std::ranges::sort(models, {}, &Model::name);
  return models;
}

std::vector<const Model*> Project::own_models() const {
  std::vector<const Model*> models;
  for (const Model& model : contents(parts_.front()).models) {
    if (model.kind <= Model::Kind::kSnapshot) models.push_back(&model);
  }
  return models;
}

ModelText Project::read_text(const Model& model) const {
  const std::string path = model.package->root + model.path;
  if (model.kind > Model::Kind::kSnapshot) return parsed(std::make_shared<SourceFile>(path, ""));
  if (model.package->has_source()) return parsed(files.read(path));
  const std::string& code = (*model.listed)["raw_code"].text;
  const bool has_code = !trim(code).empty() && code != "--placeholder--";
  if (model.kind == Model::Kind::kModel && files.store.exists(path)) {
    SourcePtr file = files.read(path);
    if (!has_code || trim(file->text()) == code) return parsed(std::move(file));
  }
  ModelText text = parsed(std::make_shared<SourceFile>(path, has_code ? code : ""));
  text.is_on_disk = false;
  return text;
}

const ModelText& Project::text_of(const Model& model) const {
  return model.text.get([&] { return read_text(model); });
}

const DataNode* Project::listed_source(std::string_view source, std::string_view table) const {
  const auto found = listed_sources_.find({source, table});
  return found == listed_sources_.end() ? nullptr : found->second;
}

const DataNode& Project::profile() const {
  const DataNode& settings = own().settings->root();
  return profiles_ ? profiles_->root()[settings["profile"].text] : settings[""];
}

std::string_view first_line(const Model& model, const ModelText& text) {
  for (const jinja::Node& node : body_of(model, text)) {
    for (std::string_view rest = trim(node.source); !rest.empty();
         rest = trim(rest.substr(std::min(rest.find('\n'), rest.size())))) {
      if (!rest.starts_with("--")) return trim(rest.substr(0, rest.find('\n')));
    }
  }
  return text.file->text().substr(0, 0);
}

const jinja::Body& body_of(const Model& model, const ModelText& text) {
  for (const jinja::Node& node : *text.tree) {
    if (model.kind == Model::Kind::kSnapshot && node.keyword == "snapshot" && node.name == model.name)
      return node.bodies[0];
  }
  return *text.tree;
}

}  // namespace prunelint::dbt
