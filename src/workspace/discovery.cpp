#include "workspace/discovery.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <unordered_set>
#include <utility>

#include "text/ascii.h"
#include "text/source_file.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGitIgnore = ".gitignore";

bool is_sql(std::string_view name) {
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  return same_name(extension, ".sql") || same_name(extension, ".bqsql") || same_name(extension, ".bq");
}

std::string parent_of(const std::string& absolute) { return absolute.substr(0, absolute.rfind('/')); }

struct Entry {
  std::string name;
  bool is_folder = false;
  bool is_link = false;
  std::string problem;
};

// Only what a walk can use: folders, SQL files and the two kinds of settings.
std::vector<Entry> list(const std::string& folder, std::error_code& error) {
  std::vector<Entry> entries;
  for (fs::directory_iterator each(folder + "/", error); !error && each != end(each); each.increment(error)) {
    std::error_code fault;
    Entry entry{each->path().filename().string(), each->is_directory(fault)};
    const bool wanted =
        entry.is_folder || is_sql(entry.name) || entry.name == kGitIgnore || entry.name == kConfigFileName;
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
  const Project* project = nullptr;
  IgnoresPtr ignores;

  // Filled by `scan`.
  std::vector<Entry> entries;
  std::error_code error;
  bool configured = false;
};

void scan(Folder& folder, const Files& files) {
  folder.entries = list(folder.absolute, folder.error);
  for (const Entry& entry : folder.entries) {
    if (entry.name == kGitIgnore) folder.ignores = with_ignores_of(folder.absolute, folder.ignores, files);
    if (entry.name == kConfigFileName) folder.configured = true;
  }
  std::erase_if(folder.entries, [&folder](const Entry& entry) {
    const bool wanted = entry.is_folder ? !entry.name.starts_with('.') && entry.name != "node_modules"
                                        : is_sql(entry.name) || !entry.problem.empty();
    return !wanted || (folder.ignores &&
                       is_ignored(folder.ignores.get(), folder.absolute + "/" + entry.name, entry.is_folder));
  });
}

// Goes level by level, so that the folders of a level are listed in parallel.
class Walk {
 public:
  Walk(Projects& projects, const Files& files) : projects_(projects), files_(files) {}

  void add(const std::string& path) {
    std::error_code error;
    const std::string absolute = absolute_path(path);
    if (!fs::is_directory(path, error)) {
      const Project& project = projects_.above(parent_of(absolute));
      if (!project.excludes(absolute))
        add_file({path, &project, true}, fs::weakly_canonical(absolute, error).generic_string());
      return;
    }
    std::string shown = fs::path(path).lexically_normal().generic_string();
    if (!shown.ends_with('/')) shown += '/';
    add_folder({shown == "./" ? "" : shown, absolute, fs::canonical(path, error).generic_string(),
                &projects_.above(absolute), ignores_above(absolute, files_)});
  }

  std::vector<Input> finish(Workers& workers) {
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
    return std::move(inputs_);
  }

 private:
  void add_file(Input input, std::string real) {
    if (real.empty() || seen_.insert(std::move(real)).second) inputs_.push_back(std::move(input));
  }

  void add_folder(Folder folder) {
    if (seen_.insert(folder.real).second) pending_.push_back(std::move(folder));
  }

  void take_entries(Folder& folder) {
    if (folder.error)
      inputs_.push_back(
          {folder.shown, folder.project, false, "the folder cannot be read: " + folder.error.message()});
    if (folder.configured) folder.project = &projects_.in(folder.absolute);
    for (const Entry& entry : folder.entries) take_entry(folder, entry);
  }

  void take_entry(const Folder& folder, const Entry& entry) {
    const std::string absolute = folder.absolute + "/" + entry.name;
    if (folder.project->is_configured() &&
        folder.project->excludes(entry.is_folder ? absolute + "/" : absolute))
      return;
    std::error_code error;
    std::string real =
        entry.is_link ? fs::canonical(absolute, error).generic_string() : folder.real + "/" + entry.name;
    Input input{folder.shown + entry.name, folder.project, false, entry.problem};
    if (entry.is_folder && entry.is_link && ((folder.real + "/").starts_with(real + "/") || real == "/")) {
      input.problem = "it is a symbolic link that loops back to a folder above it";
      inputs_.push_back(std::move(input));
    } else if (entry.is_folder) {
      Folder inner{input.path + "/", absolute, std::move(real), folder.project, folder.ignores};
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

  Projects& projects_;
  const Files& files_;
  std::unordered_set<std::string> seen_;
  std::vector<Folder> pending_;
  std::vector<Input> inputs_;
  std::vector<Folder> linked_folders_;
  std::vector<std::pair<Input, std::string>> linked_files_;
};

}  // namespace

std::vector<Input> discover(const std::vector<std::string>& paths, Projects& projects, const Files& files,
                            Workers& workers) {
  Walk walk(projects, files);
  for (const std::string& path : paths) walk.add(path);
  return walk.finish(workers);
}

}  // namespace prunelint
