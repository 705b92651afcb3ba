// The part of a run that lies in one framework's project.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "workspace/discovery.h"
#include "check/results.h"

namespace prunelint {

// Nothing for a file that is plain SQL, or that cannot be read, which is reported as for plain SQL.
std::optional<std::vector<Task>> tasks_for(const Input& input, const Files& files);

struct FrameworkRun {
  struct Entry {
    Task task;
    const ResolvedConfig* project;
  };

  const OpenFramework* site = nullptr;
  std::map<Task, Entry> entries;  // each model once, however many files stand for it
  std::string stdin_path;

  void add(const std::vector<Task>& tasks, const Input& input);

  // `opened` is the site itself, or the same with fixes applied.
  Results check(const FrameworkProject& opened, Workers& workers,
                const std::function<Results(const Variants&, const ResolvedConfig&)>& check_units) const;
};

}  // namespace prunelint
