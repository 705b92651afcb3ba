#include "workspace/discovery.h"

#include <algorithm>
#include <filesystem>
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
    const bool wanted = entry.is_folder || is_sql(entry.name) || entry.name == kGitIgnore || entry.name == kConfigFileName;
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

class Walk {
 public:
  Walk(Projects& projects, const Files& files) : projects_(projects), files_(files) {}

  void add(const std::string& path) {
    std::error_code error;
    const std::string absolute = absolute_path(path);
    if (!fs::is_directory(path, error)) {
      const Project& project = projects_.above(parent_of(absolute));
      if (!project.excludes(absolute)) add_file({path, &project, true}, fs::weakly_canonical(absolute, error).generic_string());
      return;
    }
    ignores_.clear();
    read_ignores_above(absolute);
    const std::string shown = fs::path(path + "/").lexically_normal().generic_string();
    walk({shown == "./" ? "" : shown, absolute, fs::canonical(path, error).generic_string()}, &projects_.above(absolute));
  }

  std::vector<Input> finish() {
    // Links come last, so that a file is shown under its own name when it has both.
    for (auto& [input, real] : std::exchange(linked_, {})) add_file(std::move(input), real);
    std::ranges::sort(inputs_, {}, &Input::path);
    return std::move(inputs_);
  }

 private:
  struct Folder {
    std::string shown;  // empty, or ending in a slash
    std::string absolute;
    std::string real;
    bool linked = false;
  };

  struct Ignores {
    size_t prefix;  // the length of its folder's path, with the slash
    IgnoreRules rules;
  };

  void add_file(Input input, const std::string& real) {
    if (real.empty() || seen_.insert(real).second) inputs_.push_back(std::move(input));
  }

  void read_ignores(const std::string& folder) {
    Ignores& ignores = ignores_.emplace_back(Ignores{folder.size() + 1, {}});
    const std::string path = folder + "/" + std::string(kGitIgnore);
    try {
      ignores.rules.add_lines(SourceFile(path, files_.read(path)).text());
    } catch (const std::runtime_error&) {
      // As with git, one that is missing or unreadable ignores nothing.
      ignores_.pop_back();
    }
  }

  // Those between the repository's root and a folder that was asked for by name.
  void read_ignores_above(const std::string& folder) {
    std::vector<std::string> parents;
    std::error_code error;
    for (std::string current = folder; !fs::exists(current + "/.git", error); current = parents.back()) {
      if (current.find('/') == std::string::npos) return;
      parents.push_back(parent_of(current));
    }
    for (auto parent = parents.rbegin(); parent != parents.rend(); ++parent) {
      if (fs::exists(*parent + "/" + std::string(kGitIgnore), error)) read_ignores(*parent);
    }
    // Naming an ignored folder, such as dbt's target/run, asks for what is in it.
    const auto hides_folder = [&folder](const Ignores& each) { return each.rules.hides(folder.substr(each.prefix) + "/any"); };
    if (std::ranges::any_of(ignores_, hides_folder)) ignores_.clear();
  }

  bool is_ignored(std::string_view absolute, bool is_folder) const {
    for (auto each = ignores_.rbegin(); each != ignores_.rend(); ++each) {
      if (const std::optional<bool> verdict = each->rules.verdict(absolute.substr(each->prefix), is_folder)) return *verdict;
    }
    return false;
  }

  void walk(const Folder& folder, const Project* project) {
    if (!seen_.insert(folder.real + (folder.linked ? "/@" : "/")).second) return;
    std::error_code error;
    const std::vector<Entry> entries = list(folder.absolute, error);
    if (error) inputs_.push_back({folder.shown, project, false, "the folder cannot be read: " + error.message()});
    const size_t outer_ignores = ignores_.size();
    for (const Entry& entry : entries) {
      if (entry.name == kGitIgnore) read_ignores(folder.absolute);
      if (entry.name == kConfigFileName) project = &projects_.in(folder.absolute);
    }
    for (const Entry& entry : entries) {
      if (entry.is_folder ? !entry.name.starts_with('.') && entry.name != "node_modules" : is_sql(entry.name) || !entry.problem.empty()) visit(folder, entry, *project);
    }
    ignores_.erase(ignores_.begin() + static_cast<std::ptrdiff_t>(outer_ignores), ignores_.end());
  }

  void visit(const Folder& folder, const Entry& entry, const Project& project) {
    const std::string absolute = folder.absolute + "/" + entry.name;
    if (is_ignored(absolute, entry.is_folder) || project.excludes(entry.is_folder ? absolute + "/" : absolute)) return;
    std::error_code error;
    const std::string real = entry.is_link ? fs::canonical(absolute, error).generic_string() : folder.real + "/" + entry.name;
    Input input{folder.shown + entry.name, &project, false, entry.problem};
    if (entry.is_folder && entry.is_link && ((folder.real + "/").starts_with(real + "/") || real == "/")) {
      input.problem = "it is a symbolic link that loops back to a folder above it";
      inputs_.push_back(std::move(input));
    } else if (entry.is_folder) {
      walk({input.path + "/", absolute, real, folder.linked || entry.is_link}, &project);
    } else if (folder.linked || entry.is_link) {
      linked_.emplace_back(std::move(input), real);
    } else {
      add_file(std::move(input), real);
    }
  }

  Projects& projects_;
  const Files& files_;
  std::vector<Ignores> ignores_;
  std::unordered_set<std::string> seen_;
  std::vector<Input> inputs_;
  std::vector<std::pair<Input, std::string>> linked_;
};

}  // namespace

std::vector<Input> discover(const std::vector<std::string>& paths, Projects& projects, const Files& files) {
  Walk walk(projects, files);
  for (const std::string& path : paths) walk.add(path);
  return walk.finish();
}

}  // namespace prunelint
