#include "workspace/discovery.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <unordered_set>
#include <utility>

namespace prunelint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGitIgnore = ".gitignore";

// Whether it may be an export or the description of a project, which only its content tells.
bool needs_a_look(std::string_view name) {
  const Frontend* frontend = frontend_for(name);
  return frontend != nullptr && frontend->recognises != nullptr && !marks_a_project(name);
}

// The .gitignore files that hold in a folder, the innermost first.
struct Ignores {
  size_t prefix;  // This is the length of its folder's path, with the slash.
  IgnoreRules rules;
  std::shared_ptr<const Ignores> outer;
};

using IgnoresPtr = std::shared_ptr<const Ignores>;

IgnoresPtr with_ignores_of(const std::string& folder, IgnoresPtr outer, const Files& files) {
  const std::string path = folder + "/" + std::string(kGitIgnore);
  IgnoreRules rules;
  try {
    rules.add_lines(files.source(path)->text());
  } catch (const std::runtime_error&) {
    return outer;  // As with git, one that cannot be read ignores nothing.
  }
  return std::make_shared<const Ignores>(Ignores{folder.size() + 1, std::move(rules), std::move(outer)});
}

// Those between the repository's root and a folder that was asked for by name.
IgnoresPtr ignores_above(const std::string& folder, const Files& files) {
  std::vector<std::string> parents;
  for (std::string current = folder; !files.exists(current + "/.git"); current = parents.back()) {
    if (current.find('/') == std::string::npos) return nullptr;
    parents.push_back(parent_of(current));
  }
  IgnoresPtr ignores;
  for (auto each = parents.rbegin(); each != parents.rend(); ++each) {
    const std::string& parent = *each;
    if (!files.exists(parent + "/" + std::string(kGitIgnore))) continue;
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
  std::string shown;  // It is empty, or ends in a slash.
  std::string absolute;
  std::string real;
  const ResolvedConfig* config = nullptr;
  IgnoresPtr ignores;
  const OpenFramework* framework = nullptr;
  InputOrigin origin = InputOrigin::kWithFolder;

  // `scan` fills these in.
  Files::Listing listing;
  bool configured = false;
  bool is_root = false;
};

void scan(Folder& folder, const Files& files) {
  folder.listing = files.list(folder.absolute + "/");
  // A virtual environment holds other people's code.
  if (std::ranges::count(folder.listing.entries, "pyvenv.cfg", &FolderEntry::name) > 0)
    folder.listing.entries.clear();
  for (const FolderEntry& entry : folder.listing.entries) {
    if (entry.name == kGitIgnore) folder.ignores = with_ignores_of(folder.absolute, folder.ignores, files);
    if (entry.name == kConfigFileName) folder.configured = true;
    if (marks_a_project(entry.name)) folder.is_root = true;
  }
  std::erase_if(folder.listing.entries, [&](const FolderEntry& entry) {
    const bool may_be_export = !entry.is_folder && entry.problem.empty() && needs_a_look(entry.name);
    const bool wanted = entry.is_folder ? !entry.name.starts_with('.') && entry.name != "node_modules" &&
                                              entry.name != "site-packages"
                                        : is_input(entry.name) || may_be_export || entry.is_link_loop;
    return !wanted ||
           (folder.ignores &&
            is_ignored(folder.ignores.get(), folder.absolute + "/" + entry.name, entry.is_folder)) ||
           (may_be_export && !frontend_for(entry.name)->recognises(files, folder.shown + entry.name, false));
  });
}

// Goes level by level, so that the folders of a level are listed in parallel.
class Walk {
 public:
  Walk(Configs& configs, Frameworks& frameworks, const Files& files)
      : configs_(configs), frameworks_(frameworks), files_(files) {}

  void add(const std::string& path) {
    const std::string absolute = absolute_path(path);
    if (!files_.is_folder(path)) {
      const ResolvedConfig& config = configs_.above(parent_of(absolute));
      if (!config.excludes(absolute))
        add_file(named_file(path, absolute, config), files_.real_path(absolute));
      return;
    }
    std::string shown = fs::path(path).lexically_normal().generic_string();
    if (!shown.ends_with('/')) shown += '/';
    add_folder({shown == "./" ? "" : shown, absolute, files_.real_path(path), &configs_.above(absolute),
                ignores_above(absolute, files_), frameworks_.above(absolute, path)});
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
  Input named_file(const std::string& path, const std::string& absolute, const ResolvedConfig& config) {
    Input input{path, &config, InputOrigin::kNamed};
    input.frontend = &frontend_of_named(path, files_);
    if (input.frontend->recognises != nullptr) return input;
    input.describes_project = needs_a_look(fs::path(path).filename().string());
    try {
      if (input.describes_project) input.framework = &frameworks_.described_by(path);
    } catch (const InputError& error) {
      errors_.emplace_back(error.what());
    }
    // With a broken manifest, the project's source is still checked.
    if (input.framework == nullptr) input.framework = frameworks_.above(parent_of(absolute), path);
    return input;
  }

  void add_file(Input input, std::string real) {
    if (real.empty() || seen_.insert(std::move(real)).second) inputs_.push_back(std::move(input));
  }

  void add_folder(Folder folder) {
    if (seen_.insert(folder.real).second) pending_.push_back(std::move(folder));
  }

  void take_entries(Folder& folder) {
    if (!folder.listing.problem.empty())
      inputs_.push_back({folder.shown, folder.config, folder.origin,
                         "the folder cannot be read: " + folder.listing.problem});
    if (folder.configured) folder.config = &configs_.in(folder.absolute);
    const bool may_be_output = folder.framework == nullptr && writer_of(folder.absolute) != nullptr;
    if (folder.is_root || may_be_output) folder.framework = frameworks_.above(folder.absolute, folder.shown);
    if (folder.is_root) folder.origin = InputOrigin::kWithProject;
    for (const FolderEntry& entry : folder.listing.entries) take_entry(folder, entry);
  }

  void take_entry(const Folder& folder, const FolderEntry& entry) {
    const std::string absolute = folder.absolute + "/" + entry.name;
    if (folder.config->is_configured() &&
        folder.config->excludes(entry.is_folder ? absolute + "/" : absolute))
      return;
    if (entry.is_folder && folder.origin == InputOrigin::kWithProject &&
        folder.framework->project->hides(absolute.substr(folder.framework->absolute.size()) + "/"))
      return;
    std::string real = entry.is_link ? files_.real_path(absolute) : folder.real + "/" + entry.name;
    Input input{folder.shown + entry.name,
                folder.config,
                folder.origin,
                entry.problem.empty() ? "" : "it cannot be read: " + entry.problem,
                folder.framework,
                false,
                frontend_for(entry.name)};
    if (entry.is_folder && entry.is_link && ((folder.real + "/").starts_with(real + "/") || real == "/")) {
      input.problem = "it is a symbolic link that loops back to a folder above it";
      inputs_.push_back(std::move(input));
    } else if (!entry.problem.empty() && entry.is_folder) {
      inputs_.push_back(std::move(input));
    } else if (entry.is_folder) {
      Folder inner{input.path + "/", absolute,         std::move(real), folder.config,
                   folder.ignores,   folder.framework, folder.origin};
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
  const Frontend* frontend = frontend_for(name);
  return frontend != nullptr && frontend->recognises == nullptr;
}

const Frontend& frontend_of_named(const std::string& path, const Files& files) {
  if (is_input(path)) return *frontend_for(path);
  // A pipe can be read only once.
  const bool can_look = !files.real_path(path).empty();
  for (const Frontend& frontend : frontends()) {
    if (can_look && frontend.recognises != nullptr && frontend.recognises(files, path, true)) return frontend;
  }
  return frontends()[0];
}

Discovery discover(const std::vector<std::string>& paths, Configs& configs, Frameworks& frameworks,
                   const Files& files, Workers& workers) {
  Walk walk(configs, frameworks, files);
  for (const std::string& path : paths) walk.add(path);
  return walk.finish(workers);
}

}  // namespace prunelint
