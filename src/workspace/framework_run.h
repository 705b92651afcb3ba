// The part of a run that lies in one framework's config.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/checker.h"
#include "workspace/discovery.h"

namespace prunelint {

// Gives nothing for a file that stands alone. One that cannot be read is reported as such a file too.
std::optional<std::vector<Task>> tasks_for(const Input& input, const Files& files);

struct FrameworkRun {
  struct Entry {
    Task task;
    const ResolvedConfig* config;
  };

  const OpenFramework* framework = nullptr;
  std::map<Task, Entry> entries;  // Each model comes once, however many files stand for it.
  std::string stdin_path;

  void add(const std::vector<Task>& tasks, const Input& input);

  // `opened` is the project as it stands in `files`.
  Results check(const FrameworkProject& opened, Files& files, Workers& workers,
                const std::function<Checker(const ResolvedConfig&)>& checker_for) const;
};

}  // namespace prunelint
