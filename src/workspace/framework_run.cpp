#include "workspace/framework_run.h"

#include <set>
#include <utility>

#include "data/document.h"

namespace prunelint {

std::optional<std::vector<Task>> tasks_for(const Input& input, const Files& files) {
  if (input.describes_project) return input.site != nullptr ? input.site->site->all_tasks() : std::vector<Task>();
  if (!input.problem.empty()) return std::nullopt;
  const bool needs_framework = is_yaml(input.path) || input.path.ends_with(".js");
  try {
    if (input.origin == InputOrigin::kNamed && (input.site != nullptr || needs_framework))
      SourceFile(input.path, files.read(input.path));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  if (input.site == nullptr) return needs_framework ? std::optional(std::vector<Task>()) : std::nullopt;
  std::optional<std::vector<Task>> tasks = input.site->site->tasks_for(
      absolute_path(input.path).substr(input.site->absolute.size()), input.origin);
  if (!tasks && needs_framework) tasks.emplace();
  return tasks;
}

void FrameworkRun::add(const std::vector<Task>& tasks, const Input& input) {
  if (input.from_stdin) stdin_path = site->shown + absolute_path(input.path).substr(site->absolute.size());
  for (const Task& task : tasks) {
    if (!task.relative.empty() && input.project->excludes(site->absolute + task.relative)) continue;
    entries.try_emplace({task.relative, task.name, task.is_as_run ? task.artifact : ""},
                        Entry{task, input.project});
  }
}

Results FrameworkRun::check(const FrameworkProject& opened, Workers& workers,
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
      const auto& [task, project] = *queue[index];
      if (task.name.empty() == shared)
        results[index] = check_units(opened.units(task, project->config.template_values), *project);
    });
  }
  Results total;
  // A file that has lost its last model has been checked too.
  for (const Entry* entry : queue) total.checked_paths.push_back(site->shown + entry->task.relative);
  for (Results& each : results) total.take(std::move(each));
  for (Unit& problem : queue.empty() ? std::vector<Unit>() : opened.problems()) {
    const ResolvedConfig& project = *queue[0]->project;
    if (project.excludes(absolute_path(problem.map->file()->path()))) continue;
    total.take(check_units({std::move(problem)}, project));
    total.files = files.empty() ? 1 : 0;
  }
  total.files += files.size();
  total.sort();
  total.drop_repeats();
  return total;
}

}  // namespace prunelint
