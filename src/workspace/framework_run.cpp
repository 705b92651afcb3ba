#include "workspace/framework_run.h"

#include <set>
#include <utility>

#include "check/fix_check.h"
#include "workspace/overlay.h"

namespace prunelint {

std::optional<std::vector<Task>> tasks_for(const Input& input, const Files& files) {
  if (input.describes_project)
    return input.framework != nullptr ? input.framework->project->all_tasks() : std::vector<Task>();
  if (!input.problem.empty()) return std::nullopt;
  if (input.frontend->recognises != nullptr || input.frontend->is_host) return std::nullopt;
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

Results FrameworkRun::check(const FrameworkProject& opened, Files& files, Workers& workers,
                            const std::function<Checker(const ResolvedConfig&)>& checker_for) const {
  std::vector<const Entry*> queue;
  std::set<std::string_view> counted;
  for (const auto& [key, entry] : entries) {
    queue.push_back(&entry);
    if (!key.name.empty()) counted.insert(key.artifact.empty() ? key.relative : key.artifact);
  }
  const auto units_in = [&queue](const FrameworkProject& project, size_t index) {
    return project.units(queue[index]->task, queue[index]->config->config.template_values);
  };
  std::vector<CheckedPart> parts(queue.size());
  // Shared files come first, so that no thread waits for another to read one.
  for (const bool shared : {true, false}) {
    workers.for_each(queue.size(), [&](size_t index) {
      if (queue[index]->task.name.empty() == shared)
        parts[index] = {checker_for(*queue[index]->config), units_in(opened, index)};
    });
  }
  const auto reader_of = [&](const EditedFiles& edited) -> FixCheck::Reader {
    const auto overlay = std::make_shared<OverlayFiles>(files, edited);
    const std::shared_ptr<const FrameworkProject> project = opened.reopened(*overlay);
    return [&units_in, overlay, project](size_t index) { return units_in(*project, index); };
  };
  const auto for_each = [&workers](size_t count, const auto& work) { workers.for_each(count, work); };
  Results total = FixCheck{reader_of, for_each}.run(std::move(parts));
  // A file that has lost its last model has been checked too.
  for (const Entry* entry : queue) total.checked_paths.push_back(framework->shown + entry->task.relative);

  for (Unit& problem : queue.empty() ? std::vector<Unit>() : opened.problems()) {
    const ResolvedConfig& config = *queue[0]->config;
    if (config.excludes(absolute_path(problem.map->file()->path()))) continue;
    total.take(checker_for(config).check({std::move(problem)}));
    total.files = counted.empty() ? 1 : 0;
  }
  total.files += counted.size();
  return total;
}

}  // namespace prunelint
