#include "frontends/dataform/frontend.h"

#include <map>
#include <utility>

namespace prunelint::dataform {
namespace {

using Tasks = std::vector<Task>;
using EvaluationPtr = std::shared_ptr<const Evaluation>;

// A task's name is the index of its action or of its failure.
constexpr char kFailure = '!';

class DataformProject final : public FrameworkProject {
 public:
  DataformProject(const Files& files, const std::string& root, std::shared_ptr<const Document> compiled,
                  FrameworkOptions options, EvaluationPtr earlier)
      : earlier_(std::move(earlier)),
        sources_(files, root, earlier_ ? &earlier_->sources : nullptr),
        compiled_(std::move(compiled)),
        options_(std::move(options)) {}

  bool hides(std::string_view /*relative*/) const override { return false; }

  std::optional<Tasks> tasks_for(const std::string& relative, InputOrigin origin) const override {
    const bool is_definition = relative.starts_with("definitions/");
    if (!is_definition && relative.ends_with(".sql")) return std::nullopt;
    Tasks tasks = tasks_in({relative});
    if (!tasks.empty() || relative.ends_with(".sqlx")) return tasks;
    if (!relative.ends_with(".js") && !relative.ends_with(".yaml") && !relative.ends_with(".json"))
      return std::nullopt;
    // Any action may depend on a shared file. A walk meets each action by itself, and the settings' faults
    // here.
    const bool is_shared = relative == kSettingsFile || relative == kOldSettingsFile;
    if (origin == InputOrigin::kNamed && relative.starts_with("includes/")) return affected_by(relative);
    if (origin == InputOrigin::kNamed && (is_shared || sources_.at(relative).module.peek() != nullptr))
      return all_tasks();
    return Tasks{{relative}};
  }

  Tasks all_tasks() const override {
    Tasks tasks;
    for (const auto& [file, task] : tasks_by_file()) tasks.push_back(task);
    tasks.emplace_back();
    return tasks;
  }

  std::set<std::string> files_defining(std::string_view name) const override {
    std::set<std::string> files;
    const std::string ending = "." + std::string(name);
    for (const Action& action : graph().actions) {
      if ((*action.config)["writtenName"].text == name || ("." + action.target()).ends_with(ending))
        files.insert(action.file());
    }
    // A SQLX file that could not be run would have given its own name to its action.
    for (const Failure& failure : graph().failures) {
      if (failure.relative.ends_with("/" + std::string(name) + ".sqlx")) files.insert(failure.relative);
    }
    return files;
  }

  Variants units(const Task& task, const TemplateValues& /*values*/) const override {
    const bool is_failure = task.name.starts_with(kFailure);
    const auto index = static_cast<size_t>(parse_integer(task.name.substr(is_failure ? 1 : 0)).value_or(-1));
    if (is_failure && index < graph().failures.size()) return {unit_of(graph().failures[index])};
    if (is_failure || index >= graph().actions.size()) return {};
    return action_units(sources_, graph(), graph().actions[index],
                        tables_.get([this] { return tables_of(sources_, graph()); }));
  }

  std::vector<Unit> problems() const override {
    std::vector<Unit> units;
    for (const Failure& failure : graph().failures) {
      if (!is_of_one_file(failure)) units.push_back(unit_of(failure));
    }
    return units;
  }

  std::unique_ptr<FrameworkProject> reopened(const Files& files) const override {
    // Edits that are only being tried are not worth remembering.
    FrameworkOptions options = options_;
    options.memory = nullptr;
    return std::make_unique<DataformProject>(files, sources_.root, compiled_, std::move(options),
                                             loaded().whole);
  }

 private:
  static bool is_of_one_file(const Failure& failure) { return failure.relative.starts_with("definitions/"); }
  static Unit unit_of(const Failure& failure) { return problem_unit(failure.file, failure.problem); }

  struct Loaded {
    EvaluationPtr whole;  // The latest run of all the files.
    std::optional<Graph> changed;
  };

  const Loaded& loaded() const {
    return loaded_.get([this]() -> Loaded {
      if (compiled_) return {nullptr, graph_from(sources_, compiled_)};
      if (std::optional<Graph> changed = earlier_ ? run_changes(sources_, options_, *earlier_) : std::nullopt)
        return {earlier_, std::move(changed)};
      const EvaluationPtr whole = std::make_shared<Evaluation>(run_project(sources_, options_));
      if (options_.memory) (*options_.memory)[sources_.root] = whole;
      return {whole};
    });
  }

  const Graph& graph() const { return loaded().changed ? *loaded().changed : loaded().whole->graph; }

  // The definitions that name an include, or name a module that does.
  Tasks affected_by(const std::string& include) const {
    const auto stem_of = [](const std::string& path) {
      return path.substr(0, path.rfind('.')).substr(path.rfind('/') + 1);
    };
    const std::vector<const Source*> modules = sources_.modules();
    Words names = {stem_of(include)};
    Words files;
    for (size_t known = 0; known != names.size();) {
      known = names.size();
      for (const Source* module : modules) {
        if (!mentions_any(module->file->text(), names)) continue;
        files.insert(module->relative);
        if (!module->sqlx) names.insert(stem_of(module->relative));
      }
    }
    // An index is required by the name of its folder.
    if (names.contains("index")) return all_tasks();
    Tasks tasks = tasks_in(files);
    tasks.push_back({include});
    return tasks;
  }

  Tasks tasks_in(const Words& files) const {
    Tasks tasks;
    for (const std::string& file : files) {
      for (auto [each, end] = tasks_by_file().equal_range(file); each != end; ++each)
        tasks.push_back(each->second);
    }
    return tasks;
  }

  // An action that `actions.yaml` lists stands under that file too.
  const std::multimap<std::string_view, Task>& tasks_by_file() const {
    return tasks_.get([&all = graph()] {
      std::multimap<std::string_view, Task> tasks;
      for (size_t index = 0; index < all.actions.size(); ++index) {
        const Action& action = all.actions[index];
        const Task task{action.file(), std::to_string(index)};
        tasks.emplace(action.file(), task);
        if (const std::string& list = (*action.config)["listedIn"]["path"].text; !list.empty())
          tasks.emplace(list, task);
      }
      for (size_t index = 0; index < all.failures.size(); ++index) {
        const Failure& failure = all.failures[index];
        if (is_of_one_file(failure))
          tasks.emplace(failure.relative, Task{failure.relative, kFailure + std::to_string(index)});
      }
      return tasks;
    });
  }

  EvaluationPtr earlier_;
  Sources sources_;
  std::shared_ptr<const Document> compiled_;
  FrameworkOptions options_;
  Lazy<Loaded> loaded_;
  Lazy<std::multimap<std::string_view, Task>> tasks_;
  Lazy<Declarations> tables_;
};

}  // namespace

std::unique_ptr<FrameworkProject> open_project(const Files& files, const std::string& root,
                                               const std::string& graph_path,
                                               const FrameworkOptions& options) {
  const auto* earlier = options.memory ? std::any_cast<EvaluationPtr>(&(*options.memory)[root]) : nullptr;
  return std::make_unique<DataformProject>(
      files, root, graph_path.empty() ? nullptr : read_compiled_graph(files, graph_path), options,
      earlier != nullptr ? *earlier : nullptr);
}

}  // namespace prunelint::dataform
