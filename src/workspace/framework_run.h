// The part of a run that lies in one framework's config.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/results.h"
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

  // `opened` is the project itself, or the same with fixes applied.
  Results check(const FrameworkProject& opened, Workers& workers,
                const std::function<Results(const Variants&, const ResolvedConfig&)>& check_units) const;
};

}  // namespace prunelint
