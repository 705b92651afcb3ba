// A framework's project, as a run sees it. Paths are as reports show them, and `relative` ones start at its
// root.
#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/unit.h"
#include "text/files.h"

namespace prunelint {

struct Document;

// What a framework takes from its command line and its environment.
struct FrameworkOptions {
  std::shared_ptr<const Document> vars;
  std::string target;
  std::function<std::optional<std::string>(const std::string& name)> environment;
  // A framework may keep here, by root, what saves work in the next run. It is null if there will be none.
  std::shared_ptr<std::map<std::string, std::any>> memory;
};

// `--vars` as dbt takes it, a YAML map, or as Dataform does, `a=1,b=2`. Throws InputError.
std::shared_ptr<const Document> parse_vars(const std::string& text);

// One model or action to check, or a shared file to look through for faults.
struct Task {
  std::string relative;
  std::string name;        // It is empty for a shared file.
  std::string artifact;    // This generated file stands for the model.
  bool is_as_run = false;  // That file is checked as it is.

  auto operator<=>(const Task&) const = default;
};

// How a file came to be checked.
enum class InputOrigin : uint8_t { kWithProject, kWithFolder, kNamed };

// It is safe to share between threads.
class FrameworkProject {
 public:
  FrameworkProject() = default;
  FrameworkProject(const FrameworkProject&) = delete;
  FrameworkProject& operator=(const FrameworkProject&) = delete;
  virtual ~FrameworkProject() = default;

  // Whether a walk over the whole project leaves a folder alone. It ends in a slash.
  virtual bool hides(std::string_view relative) const = 0;
  // Gives nothing for a file that is not the framework's, and is plain SQL.
  virtual std::optional<std::vector<Task>> tasks_for(const std::string& relative,
                                                     InputOrigin origin) const = 0;
  virtual std::vector<Task> all_tasks() const = 0;
  // The relative paths of the files that define a model or an action of this name.
  virtual std::set<std::string> files_defining(std::string_view name) const = 0;

  virtual Variants units(const Task& task, const TemplateValues& values) const = 0;
  // The other target under which the project would build that table, if one is known to.
  virtual std::string target_of(std::string_view /*table*/) const { return {}; }
  // Whether nothing in its settings says that it is for BigQuery.
  virtual bool may_be_foreign() const { return false; }
  // What has turned out to be wrong with its shared files so far.
  virtual std::vector<Unit> problems() const = 0;

  // The same project in another store, such as one with fixes applied.
  virtual std::unique_ptr<FrameworkProject> reopened(const Files& files) const = 0;
};

using Words = std::set<std::string, std::less<>>;

// Whether one of the words stands in the text as a whole word.
bool mentions_any(std::string_view text, const Words& words);

}  // namespace prunelint
