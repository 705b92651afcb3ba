#include "workspace/revision.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "frontends/table.h"
#include "text/errors.h"
#include "text/format.h"
#include "workspace/git.h"

namespace prunelint {
namespace {

bool is_below_root(const std::string& absolute) { return absolute.find('/') != std::string::npos; }

bool is_project(const std::string& folder, const Files& files) {
  return std::ranges::any_of(files.list(folder + "/").entries, marks_a_project, &FolderEntry::name);
}

// The copy may be one of the named folder, of the working folder or of the repository.
std::string original_of(const std::string& copy, const std::string& named, const Files& files) {
  const std::vector<FolderEntry> entries = files.list(copy + "/").entries;
  std::vector<std::string> candidates = {named, absolute_path("."),
                                         repository_above(named, files).value_or(named)};
  for (std::string folder = named; is_below_root(folder); folder = parent_of(folder)) {
    if (is_project(folder, files)) candidates.push_back(folder);
  }
  return *std::ranges::max_element(candidates, {}, [&](const std::string& folder) {
    return std::ranges::count_if(
        entries, [&](const FolderEntry& entry) { return files.exists(folder + "/" + entry.name); });
  });
}

Revision revision_in_copy(const std::string& copy, const std::string& original, const Files& files) {
  Revision revision{original};
  for (const std::string& relative : files.files_below(copy + "/")) {
    const std::string path = formatted("{}/{}", original, relative);
    // The copy may lie inside the folder that is checked.
    revision.unchanged.insert(formatted("{}/{}", copy, relative));
    // A link to today's file shows nothing of the base.
    if (files.real_path(formatted("{}/{}", copy, relative)) == files.real_path(path)) continue;
    const auto read = [&files, old = formatted("{}/{}", copy, relative)] { return files.read(old); };
    try {
      if (files.exists(path) && read() == files.read(path)) revision.unchanged.insert(path);
    } catch (const FileError&) {
      // A check that needs the file says why it cannot be read.
      revision.changed[path] = read;
    }
    if (!revision.unchanged.contains(path)) revision.changed[path] = read;
  }
  return revision;
}

// dbt's `--state` is a folder with a manifest and no project.
std::string description_in(const std::string& base, const Files& files) {
  if (!files.is_folder(base)) return base.ends_with(".json") && files.exists(base) ? base : "";
  for (const Frontend& frontend : frontends()) {
    const std::string path = formatted("{}/{}", base, frontend.description);
    if (frontend.is_description != nullptr && files.exists(path) && !is_project(base, files)) return path;
  }
  return {};
}

// The base is the project's folder with nothing in it but the description, so that its files have today's
// paths.
Revision revision_described_by(const std::string& path, const std::string& named, const Files& files) {
  std::string root = named;
  while (is_below_root(root) && !is_project(root, files)) root = parent_of(root);
  if (!is_below_root(root)) root = named.ends_with("/target") ? parent_of(named) : named;
  Revision revision{.root = root, .description = root + "/graph.json"};
  for (const Frontend& frontend : frontends()) {
    if (frontend.is_description != nullptr && frontend.is_description(files, path))
      revision.description = formatted("{}/target/{}", root, frontend.description);
  }
  revision.changed[revision.description] = [&files, path = std::string(path)] {
    return std::string(std::istreambuf_iterator<char>(*files.open(path)), {});
  };
  return revision;
}

Revision revision_of_kind(const std::string& base, const std::string& first_path, const Files& files) {
  const std::string first = absolute_path(first_path);
  const std::string named = files.is_folder(first) ? first : parent_of(first);
  const std::optional<std::string> root = repository_above(named, files);
  if (!files.is_folder(base) && description_in(base, files).empty()) {
    if (root) return revision_in_git(*root, base, files);
    throw InputError(
        formatted("--base {}: it is no folder, and {} is not in a git repository", base, first_path));
  }
  if (root && !base.starts_with('.') && !base.starts_with('/') && names_a_commit(*root, base))
    throw InputError(
        formatted("--base {0}: that is both a revision and a folder; write `{0}^0` for the one, or `./{0}` "
                  "for the other",
                  base));
  const std::string description = description_in(base, files);
  if (!description.empty()) return revision_described_by(description, named, files);
  return revision_in_copy(absolute_path(base), original_of(absolute_path(base), named, files), files);
}

}  // namespace

bool is_usually_read(const std::string& path) {
  return frontend_for(path) != nullptr ||
         std::ranges::any_of(std::array{".toml", ".tftpl", ".tpl", "ignore"},
                             [&path](const char* end) { return path.ends_with(end); });
}

std::optional<std::string> repository_above(const std::string& folder, const Files& files) {
  if (files.exists(folder + "/.git")) return folder;
  return is_below_root(folder) ? repository_above(parent_of(folder), files) : std::nullopt;
}

Revision revision_named(const std::string& base, const std::vector<std::string>& paths, const Files& files) {
  const std::string real_base = files.real_path(base);
  for (const std::string& path : paths) {
    if (!real_base.empty() && (files.real_path(path) + "/").starts_with(real_base + "/"))
      throw InputError(
          formatted("--base {0}: it holds {1}, which would be compared with itself; if a revision is meant, "
                    "write `{0}^0`",
                    base, path));
  }
  Revision revision = revision_of_kind(base, paths.at(0), files);
  for (const std::string& path : paths) {
    if (!(absolute_path(path) + "/").starts_with(revision.root + "/"))
      throw InputError(
          formatted("--base {}: it is the base of {}, and {} lies outside; check that in a run of its own",
                    base, shown_path(revision.root), path));
  }
  return revision;
}

}  // namespace prunelint
