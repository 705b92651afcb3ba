#include "frontends/dbt/frontend.h"

#include <algorithm>
#include <utility>

#include "catalog/table_name.h"
#include "frontends/dbt/context.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/manifest.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/project_hooks.h"
#include "frontends/sql.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using Tasks = std::vector<Task>;

class DbtProject final : public FrameworkProject {
 public:
  DbtProject(const Files& files, const std::string& root, std::string manifest_path,
             std::shared_ptr<const Document> manifest, const FrameworkOptions& options)
      : project_(files, root, options, manifest),
        manifest_path_(std::move(manifest_path)),
        manifest_(std::move(manifest)) {
    find_other_warehouse();
    const DataNode& outputs = project_.profile()["outputs"];
    if (options.target.empty() || outputs.entries.empty() || !outputs[options.target].is_null()) return;
    std::vector<std::string> names;
    names.reserve(outputs.entries.size());
    for (const DataNode::Entry& output : outputs.entries) names.push_back(output.key->text);
    throw InputError(formatted("{}profiles.yml has no target `{}`; it has {}", root, excerpt(options.target),
                               joined(names, ", ")));
  }

  std::string target_of(std::string_view table) const override {
    for (const auto& [name, output] : project_.profile()["outputs"].entries) {
      const auto part = [node = output](const char* key, const char* synonym) {
        return (*node)[(*node)[key].is_null() ? synonym : key].text;
      };
      const std::string dataset = part("dataset", "schema");
      const std::string start = part("project", "database") + ".";
      const bool fits =
          table.starts_with(start + dataset) || (!dataset.empty() && table.starts_with(dataset));
      if (fits && output != (chosen_output(project_) != nullptr ? chosen_output(project_)->value : nullptr))
        return name->text;
    }
    return {};
  }

  bool hides(std::string_view relative) const override {
    const Package& own = project_.own();
    return relative == own.target_folder || relative == own.install_folder || relative == "dbt_modules/" ||
           relative == "dbt_internal_packages/";
  }

  std::optional<Tasks> tasks_for(const std::string& relative, InputOrigin origin) const override {
    if (skipped_) return Tasks{{relative}};
    if (project_.own().ignored.hides(relative)) return Tasks();
    if (is_yaml(relative)) return yaml_tasks(relative, origin);
    const Package& own = project_.own();
    if (Tasks tasks = tasks_of(project_.models_in(relative)); !tasks.empty()) return tasks;
    if (origin == InputOrigin::kNamed && folder_holding(own.macro_folders, relative) != nullptr) {
      Tasks tasks = tasks_of(affected_by_macros(project_, own.root + relative));
      tasks.push_back({relative});
      return tasks;
    }
    // A snapshot's file that is broken has no models, and its fault has been noted by now.
    for (const auto* folders : {&own.macro_folders, &own.other_folders, &own.snapshot_folders}) {
      const std::string* folder = folder_holding(*folders, relative);
      if (folder != nullptr && !folder->empty()) return Tasks{{relative}};
    }
    return artifact_tasks(relative, origin);
  }

  Tasks all_tasks() const override {
    if (skipped_) return {{}};
    return tasks_of(project_.own_models());
  }

  std::set<std::string> files_defining(std::string_view name) const override {
    std::set<std::string> enabled;
    std::set<std::string> disabled;
    for (const Model* model : project_.own_models()) {
      if (model->name != name &&
          (!model->name.starts_with(name) || version_of(project_, *model).name != name))
        continue;
      (identity_of(project_, *model).is_enabled ? enabled : disabled).insert(model->path);
    }
    return enabled.empty() ? disabled : enabled;
  }

  Variants units(const Task& task, const TemplateValues& values) const override {
    if (task.name.empty()) {
      if (!skipped_) inspect(task.relative);
      return !skipped_ && task.relative == kProjectFile ? project_hook_units(project_) : Variants();
    }
    const std::vector<const Model*> models = project_.models_in(task.relative);
    const auto model = std::ranges::find(models, task.name, &Model::name);
    if (model == models.end()) return {};
    const SourcePtr artifact = task.artifact.empty() ? nullptr : project_.files.read(task.artifact);
    if (!task.is_as_run) return model_units(project_, **model, artifact ? artifact->text() : "");
    Variants units = sql_units(artifact, values);
    join_to_model(project_, **model, units);
    return units;
  }

  bool may_be_foreign() const override {
    return !skipped_ && !manifest_ && chosen_output(project_) == nullptr;
  }

  std::vector<Unit> problems() const override { return project_.files.problems(); }

  std::unique_ptr<FrameworkProject> reopened(const Files& files) const override {
    auto edited =
        std::make_unique<DbtProject>(files, project_.own().root, manifest_path_, manifest_, project_.options);
    edited->project_.unedited = project_.unedited != nullptr ? project_.unedited : &project_;
    return edited;
  }

 private:
  static Tasks tasks_of(const std::vector<const Model*>& models) {
    Tasks tasks;
    for (const Model* model : models) tasks.push_back({model->path, model->name});
    return tasks;
  }

  void skip(const std::string& path, std::string_view adapter) {
    skipped_ = true;
    project_.files.report(
        std::make_shared<SourceFile>(path, ""),
        {formatted("this dbt project is for `{}`, and prunelint reads BigQuery's only", excerpt(adapter))});
  }

  void find_other_warehouse() {
    const Package& own = project_.own();
    const Files& files = project_.files.store;
    const std::string path = manifest_ ? manifest_path_ : own.root + own.target_folder + "manifest.json";
    std::string adapter;
    try {
      if (manifest_ || files.exists(path))
        adapter = (manifest_ ? manifest_ : read_manifest_metadata(files, path))
                      ->root()["metadata"]["adapter_type"]
                      .text;
    } catch (const InputError& error) {
      project_.files.report(std::make_shared<SourceFile>(path, ""),
                            {formatted("the manifest, so the source is read alone ({})", error.what())});
    }
    if (!adapter.empty() && adapter != "bigquery") skip(path, adapter);
    const std::vector<DataNode::Entry>& outputs = project_.profile()["outputs"].entries;
    const auto is_other = [](const DataNode::Entry& output) {
      const std::string& type = (*output.value)["type"].text;
      return !type.empty() && type != "bigquery" && std::ranges::all_of(type, is_word_char);
    };
    if (adapter.empty() && !outputs.empty() && std::ranges::all_of(outputs, is_other))
      skip(own.root + "profiles.yml", (*outputs[0].value)["type"].text);
  }

  // A file that is named stands for the models that it configures.
  Tasks yaml_tasks(const std::string& relative, InputOrigin origin) const {
    const bool is_shared =
        origin == InputOrigin::kNamed && (relative == kProjectFile || relative == kVarsFile);
    Tasks tasks =
        is_shared || relative == kProjectFile ? all_tasks() : tasks_of(project_.models_in(relative));
    // No walk of the project's folder meets a model that lies beside it.
    if (!is_shared && relative == kProjectFile)
      std::erase_if(tasks, [](const Task& task) { return !task.relative.starts_with("../"); });
    tasks.push_back({relative});
    const Document* document =
        origin == InputOrigin::kNamed
            ? project_.properties(project_.own()).document(project_.own().root + relative)
            : nullptr;
    if (document != nullptr)
      std::ranges::move(tasks_of(affected_by_properties(project_, *document)), std::back_inserter(tasks));
    return tasks;
  }

  // dbt writes a model's SQL under its path; that of a batch or a snapshot, in a folder of that name.
  const Model* model_behind(std::string_view relative) const {
    for (size_t slash = relative.find('/'); slash != std::string_view::npos;
         slash = relative.find('/', slash + 1)) {
      const std::string_view before = relative.substr(0, slash);
      const Package* package = project_.package(before.substr(before.rfind('/') + 1));
      if (package != nullptr && package != &project_.own()) return nullptr;
      const std::string path(relative.substr(slash + 1));
      const std::string folder = path.substr(0, path.rfind('/'));
      const std::string_view file = relative.substr(relative.rfind('/') + 1);
      for (const std::string& candidate : {path, folder + ".sql", folder}) {
        const std::vector<const Model*> models = project_.models_in(candidate);
        const auto is_meant = [&](const Model* model) {
          return candidate == path || file.starts_with(model->name);
        };
        if (const auto found = std::ranges::find_if(models, is_meant); found != models.end()) return *found;
      }
    }
    return nullptr;
  }

  std::optional<Tasks> artifact_tasks(const std::string& relative, InputOrigin origin) const {
    const Model* model = model_behind(relative);
    if (model == nullptr) return std::nullopt;
    if (origin == InputOrigin::kWithProject) return Tasks();
    const std::string path = project_.own().root + relative;
    return Tasks{{model->path, model->name, path, !is_compiled_query(project_.files.read(path)->text())}};
  }

  void inspect(const std::string& relative) const {
    const Package& own = project_.own();
    if (is_yaml(relative)) {
      project_.properties(own).document(own.root + relative);
    } else if (folder_holding(own.macro_folders, relative) != nullptr) {
      project_.macros(own).definitions(own.root + relative);
    }
  }

  Project project_;
  std::string manifest_path_;
  std::shared_ptr<const Document> manifest_;
  bool skipped_ = false;
};

}  // namespace

std::unique_ptr<FrameworkProject> open_project(const Files& files, const std::string& root,
                                               const std::string& manifest_path,
                                               const FrameworkOptions& options) {
  return std::make_unique<DbtProject>(files, root, manifest_path,
                                      manifest_path.empty() ? nullptr : read_manifest(files, manifest_path),
                                      options);
}

}  // namespace prunelint::dbt
