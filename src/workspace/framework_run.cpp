#include "workspace/framework_run.h"

#include <set>
#include <utility>

namespace prunelint {

std::optional<std::vector<Task>> tasks_for(const Input& input, const Files& files) {
  if (input.describes_project)
    return input.framework != nullptr ? input.framework->project->all_tasks() : std::vector<Task>();
  if (!input.problem.empty()) return std::nullopt;
  if (input.frontend->recognises != nullptr) return std::nullopt;
  const bool needs_framework = input.frontend->read == nullptr;
  try {
    if (input.origin == InputOrigin::kNamed && (input.framework != nullptr || needs_framework))
      files.source(input.path);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  if (input.framework == nullptr) return needs_framework ? std::optional(std::vector<Task>()) : std::nullopt;
  std::optional<std::vector<Task>> tasks = input.framework->project->tasks_for(
      absolute_path(input.path).substr(input.framework->absolute.size()), input.origin);
  if (!tasks && needs_framework) tasks.emplace();
  return tasks;
}

void FrameworkRun::add(const std::vector<Task>& tasks, const Input& input) {
  if (input.from_stdin)
    stdin_path = framework->shown + absolute_path(input.path).substr(framework->absolute.size());
  for (const Task& task : tasks) {
    if (!task.relative.empty() && input.config->excludes(framework->absolute + task.relative)) continue;
    entries.try_emplace({task.relative, task.name, task.is_as_run ? task.artifact : ""},
                        Entry{task, input.config});
  }
}

Results FrameworkRun::check(
    const FrameworkProject& opened, Workers& workers,
    const std::function<Results(const Variants&, const ResolvedConfig&)>& check_units) const {
  std::vector<const Entry*> queue;
  std::set<std::string_view> files;
  for (const auto& [key, entry] : entries) {
    queue.push_back(&entry);
    if (!key.name.empty()) files.insert(key.artifact.empty() ? key.relative : key.artifact);
  }
  std::vector<Results> results(queue.size());
  // Shared files come first, so that no thread waits for another to read one.
  for (const bool shared : {true, false}) {
    workers.for_each(queue.size(), [&](size_t index) {
      const auto& [task, config] = *queue[index];
      if (task.name.empty() == shared)
        results[index] = check_units(opened.units(task, config->config.template_values), *config);
    });
  }
  Results total;
  // A file that has lost its last model has been checked too.
  for (const Entry* entry : queue) total.checked_paths.push_back(framework->shown + entry->task.relative);
  for (Results& each : results) total.take(std::move(each));
  for (Unit& problem : queue.empty() ? std::vector<Unit>() : opened.problems()) {
    const ResolvedConfig& config = *queue[0]->config;
    if (config.excludes(absolute_path(problem.map->file()->path()))) continue;
    total.take(check_units({std::move(problem)}, config));
    total.files = files.empty() ? 1 : 0;
  }
  total.files += files.size();
  return total;
}

}  // namespace prunelint
