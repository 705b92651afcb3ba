#include "workspace/discovery.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <unordered_set>
#include <utility>

#include "frontends/schedules/configs.h"
#include "text/ascii.h"
#include "text/source_file.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGitIgnore = ".gitignore";

struct Entry {
  std::string name;
  bool is_folder = false;
  bool is_link = false;
  std::string problem;
};

bool is_json(std::string_view name) {
  const std::string lower = lower_case(name);
  return (lower.ends_with(".json") || lower.ends_with(".jsonl")) && !marks_a_project(name);
}

// Only what a walk can use: folders, inputs, JSON and the two kinds of settings.
std::vector<Entry> list(const std::string& folder, std::error_code& error) {
  std::vector<Entry> entries;
  for (fs::directory_iterator each(folder + "/", error); !error && each != end(each); each.increment(error)) {
    std::error_code fault;
    Entry entry{each->path().filename().string(), each->is_directory(fault)};
    const bool wanted = entry.is_folder || is_input(entry.name) || marks_a_project(entry.name) ||
                        entry.name == kGitIgnore || entry.name == kConfigFileName ||
                        (!fault && is_json(entry.name));
    if (fault && (wanted || fault == std::errc::too_many_symbolic_link_levels)) {
      entry.problem = "it cannot be read: " + fault.message();
    } else if (!wanted || (!entry.is_folder && !each->is_regular_file(fault))) {
      continue;
    }
    entry.is_link = each->is_symlink(fault);
    entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

// The .gitignore files that hold in a folder, the innermost first.
struct Ignores {
  size_t prefix;  // the length of its folder's path, with the slash
  IgnoreRules rules;
  std::shared_ptr<const Ignores> outer;
};

using IgnoresPtr = std::shared_ptr<const Ignores>;

IgnoresPtr with_ignores_of(const std::string& folder, IgnoresPtr outer, const Files& files) {
  const std::string path = folder + "/" + std::string(kGitIgnore);
  IgnoreRules rules;
  try {
    rules.add_lines(SourceFile(path, files.read(path)).text());
  } catch (const std::runtime_error&) {
    return outer;  // as with git, one that cannot be read ignores nothing
  }
  return std::make_shared<const Ignores>(Ignores{folder.size() + 1, std::move(rules), std::move(outer)});
}

// Those between the repository's root and a folder that was asked for by name.
IgnoresPtr ignores_above(const std::string& folder, const Files& files) {
  std::vector<std::string> parents;
  std::error_code error;
  for (std::string current = folder; !fs::exists(current + "/.git", error); current = parents.back()) {
    if (current.find('/') == std::string::npos) return nullptr;
    parents.push_back(parent_of(current));
  }
  IgnoresPtr ignores;
  for (auto each = parents.rbegin(); each != parents.rend(); ++each) {
    const std::string& parent = *each;
    if (!fs::exists(parent + "/" + std::string(kGitIgnore), error)) continue;
    ignores = with_ignores_of(parent, ignores, files);
    // Naming an ignored folder, such as dbt's target/run, asks for what is in it.
    if (ignores && ignores->rules.hides(folder.substr(ignores->prefix) + "/any")) return nullptr;
  }
  return ignores;
}

bool is_ignored(const Ignores* ignores, std::string_view absolute, bool is_folder) {
  for (; ignores != nullptr; ignores = ignores->outer.get()) {
    if (const std::optional<bool> verdict =
            ignores->rules.verdict(absolute.substr(ignores->prefix), is_folder))
      return *verdict;
  }
  return false;
}

struct Folder {
  std::string shown;  // empty, or ending in a slash
  std::string absolute;
  std::string real;
  const ResolvedConfig* project = nullptr;
  IgnoresPtr ignores;
  const OpenFramework* site = nullptr;
  InputOrigin origin = InputOrigin::kWithFolder;

  // Filled by `scan`.
  std::vector<Entry> entries;
  std::error_code error;
  bool configured = false;
  bool is_root = false;
};

void scan(Folder& folder, const Files& files) {
  folder.entries = list(folder.absolute, folder.error);
  for (const Entry& entry : folder.entries) {
    if (entry.name == kGitIgnore) folder.ignores = with_ignores_of(folder.absolute, folder.ignores, files);
    if (entry.name == kConfigFileName) folder.configured = true;
    if (marks_a_project(entry.name)) folder.is_root = true;
  }
  std::erase_if(folder.entries, [&folder](const Entry& entry) {
    const bool wanted = entry.is_folder
                            ? !entry.name.starts_with('.') && entry.name != "node_modules"
                            : is_input(entry.name) || is_json(entry.name) || !entry.problem.empty();
    return !wanted || (folder.ignores &&
                       is_ignored(folder.ignores.get(), folder.absolute + "/" + entry.name, entry.is_folder));
  });
  std::erase_if(folder.entries, [&](const Entry& entry) {
    return !entry.is_folder && is_json(entry.name) &&
           !schedules::is_export(files, folder.shown + entry.name, false);
  });
}

// Goes level by level, so that the folders of a level are listed in parallel.
class Walk {
 public:
  Walk(Configs& configs, Frameworks& frameworks, const Files& files)
      : configs_(configs), frameworks_(frameworks), files_(files) {}

  void add(const std::string& path) {
    std::error_code error;
    const std::string absolute = absolute_path(path);
    if (!fs::is_directory(path, error)) {
      const ResolvedConfig& project = configs_.above(parent_of(absolute));
      if (!project.excludes(absolute))
        add_file(named_file(path, absolute, project), fs::weakly_canonical(absolute, error).generic_string());
      return;
    }
    std::string shown = fs::path(path).lexically_normal().generic_string();
    if (!shown.ends_with('/')) shown += '/';
    add_folder({shown == "./" ? "" : shown, absolute, fs::canonical(path, error).generic_string(),
                &configs_.above(absolute), ignores_above(absolute, files_), frameworks_.above(absolute, path)});
  }

  Discovery finish(Workers& workers) {
    while (!pending_.empty()) {
      std::vector<Folder> level = std::exchange(pending_, {});
      workers.for_each(level.size(), [&](size_t index) { scan(level[index], files_); });
      for (Folder& folder : level) take_entries(folder);
      if (!pending_.empty()) continue;
      // Links come last, so that a file is shown under its own name when it has both.
      for (auto& [input, real] : std::exchange(linked_files_, {}))
        add_file(std::move(input), std::move(real));
      for (Folder& folder : std::exchange(linked_folders_, {})) add_folder(std::move(folder));
    }
    std::ranges::sort(inputs_, {}, &Input::path);
    return {std::move(inputs_), std::move(errors_)};
  }

 private:
  Input named_file(const std::string& path, const std::string& absolute, const ResolvedConfig& project) {
    Input input{path, &project, InputOrigin::kNamed};
    const std::string name = fs::path(path).filename().string();
    // A pipe can be read only once.
    input.is_schedules =
        !is_input(name) && !files_.real_path(path).empty() && schedules::is_export(files_, path, true);
    if (input.is_schedules) return input;
    input.describes_project = is_json(name);
    try {
      if (input.describes_project) input.site = &frameworks_.described_by(path);
    } catch (const InputError& error) {
      errors_.emplace_back(error.what());
    }
    // With a broken manifest, the project's source is still checked.
    if (input.site == nullptr) input.site = frameworks_.above(parent_of(absolute), path);
    return input;
  }

  void add_file(Input input, std::string real) {
    if (real.empty() || seen_.insert(std::move(real)).second) inputs_.push_back(std::move(input));
  }

  void add_folder(Folder folder) {
    if (seen_.insert(folder.real).second) pending_.push_back(std::move(folder));
  }

  void take_entries(Folder& folder) {
    if (folder.error)
      inputs_.push_back({folder.shown, folder.project, folder.origin,
                         "the folder cannot be read: " + folder.error.message()});
    if (folder.configured) folder.project = &configs_.in(folder.absolute);
    const bool may_be_output = folder.site == nullptr &&
                               (folder.absolute.ends_with("/compiled") || folder.absolute.ends_with("/run"));
    if (folder.is_root || may_be_output) folder.site = frameworks_.above(folder.absolute, folder.shown);
    if (folder.is_root) folder.origin = InputOrigin::kWithProject;
    for (const Entry& entry : folder.entries) take_entry(folder, entry);
  }

  void take_entry(const Folder& folder, const Entry& entry) {
    const std::string absolute = folder.absolute + "/" + entry.name;
    if (folder.project->is_configured() &&
        folder.project->excludes(entry.is_folder ? absolute + "/" : absolute))
      return;
    if (entry.is_folder && folder.origin == InputOrigin::kWithProject &&
        folder.site->site->hides(absolute.substr(folder.site->absolute.size()) + "/"))
      return;
    std::error_code error;
    std::string real =
        entry.is_link ? fs::canonical(absolute, error).generic_string() : folder.real + "/" + entry.name;
    Input input{folder.shown + entry.name, folder.project, folder.origin, entry.problem, folder.site};
    input.is_schedules = !entry.is_folder && is_json(entry.name);
    if (entry.is_folder && entry.is_link && ((folder.real + "/").starts_with(real + "/") || real == "/")) {
      input.problem = "it is a symbolic link that loops back to a folder above it";
      inputs_.push_back(std::move(input));
    } else if (entry.is_folder) {
      Folder inner{input.path + "/", absolute,    std::move(real), folder.project,
                   folder.ignores,   folder.site, folder.origin};
      if (entry.is_link) {
        linked_folders_.push_back(std::move(inner));
      } else {
        add_folder(std::move(inner));
      }
    } else if (entry.is_link) {
      linked_files_.emplace_back(std::move(input), std::move(real));
    } else {
      add_file(std::move(input), std::move(real));
    }
  }

  Configs& configs_;
  Frameworks& frameworks_;
  const Files& files_;
  std::unordered_set<std::string> seen_;
  std::vector<Folder> pending_;
  std::vector<Input> inputs_;
  std::vector<std::string> errors_;
  std::vector<Folder> linked_folders_;
  std::vector<std::pair<Input, std::string>> linked_files_;
};

}  // namespace

bool is_input(std::string_view name) {
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  const auto is_it = [extension](std::string_view known) { return same_name(extension, known); };
  return std::ranges::any_of(std::array{".sql", ".bqsql", ".bq", ".sqlx", ".yml", ".yaml", ".js"}, is_it);
}

Discovery discover(const std::vector<std::string>& paths, Configs& configs, Frameworks& frameworks,
                   const Files& files, Workers& workers) {
  Walk walk(configs, frameworks, files);
  for (const std::string& path : paths) walk.add(path);
  return walk.finish(workers);
}

}  // namespace prunelint
