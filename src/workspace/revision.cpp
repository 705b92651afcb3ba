#include "workspace/revision.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "frontends/table.h"
#include "lint/config.h"
#include "text/errors.h"
#include "text/format.h"
#include "workspace/git.h"

namespace prunelint {
namespace {

bool is_below_root(const std::string& absolute) { return absolute.find('/') != std::string::npos; }

// Packages that git does not track, or that an older copy lacks, would make every model that uses them
// differ.
bool is_installed(const std::string& path) {
  return std::ranges::any_of(std::array{"/dbt_packages/", "/dbt_modules/", "/node_modules/"},
                             [&path](const char* folder) { return path.find(folder) != std::string::npos; });
}

// The copy may be one of the named folder, of the working folder or of the repository.
std::string original_of(const std::string& copy, const std::string& named, const Files& files) {
  const std::vector<FolderEntry> entries = files.list(copy + "/").entries;
  const std::vector<std::string> candidates = {named, absolute_path("."),
                                               repository_above(named, files).value_or(named)};
  return *std::ranges::max_element(candidates, {}, [&](const std::string& folder) {
    return std::ranges::count_if(
        entries, [&](const FolderEntry& entry) { return files.exists(folder + "/" + entry.name); });
  });
}

Differences differences_from_copy(const std::string& copy, const std::string& original, const Files& files) {
  Differences differences;
  for (const std::string& relative : files.files_below(original + "/")) {
    const std::string path = formatted("{}/{}", original, relative);
    if (is_compared(path) && (copy == original || !path.starts_with(copy + "/")))
      differences[path] = std::nullopt;
  }
  for (const std::string& relative : files.files_below(copy + "/")) {
    const std::string path = formatted("{}/{}", original, relative);
    try {
      if (is_compared(path)) differences[path] = files.read(formatted("{}/{}", copy, relative));
    } catch (const FileError& error) {
      if (!error.is_past_limit) throw;
      differences.erase(path);
    }
  }
  return differences;
}

}  // namespace

bool is_compared(const std::string& path) {
  return !is_installed(path) &&
         (frontend_for(path) != nullptr ||
          std::ranges::any_of(std::array{".toml", ".csv", ".tftpl", ".tpl", "ignore"},
                              [&path](const char* end) { return path.ends_with(end); }));
}

std::optional<std::string> repository_above(const std::string& folder, const Files& files) {
  if (files.exists(folder + "/.git")) return folder;
  return is_below_root(folder) ? repository_above(parent_of(folder), files) : std::nullopt;
}

Differences differences_from(const std::string& base, const std::vector<std::string>& paths,
                             const Files& files) {
  const std::string first = absolute_path(paths.at(0));
  const std::string named = files.is_folder(first) ? first : parent_of(first);
  const std::optional<std::string> root = repository_above(named, files);
  if (!files.is_folder(base) && !root)
    throw InputError(
        formatted("--base {}: it is no folder, and {} is not in a git repository", base, paths[0]));
  Differences differences =
      root && !files.is_folder(base)
          ? differences_from_revision(*root, base)
          : differences_from_copy(absolute_path(base), original_of(absolute_path(base), named, files), files);
  std::erase_if(differences, [&files](const auto& entry) {
    const auto& [path, bytes] = entry;
    try {
      if (!files.exists(path)) return !bytes;
      return path.ends_with(formatted("/{}", kConfigFileName)) || (bytes && *bytes == files.read(path));
    } catch (const FileError&) {
      return true;  // The check itself reports a file that cannot be read.
    }
  });
  return differences;
}

const std::optional<std::string>* RevisionFiles::earlier(const std::string& path) const {
  const auto found = differences_.find(absolute_path(path));
  return found != differences_.end() && (found->second || new_files_ == Hidden::kSkip) ? &found->second
                                                                                       : nullptr;
}

bool RevisionFiles::held_files(const std::string& folder) const {
  const std::string prefix = absolute_path(folder) + "/";
  for (auto each = differences_.lower_bound(prefix);
       each != differences_.end() && each->first.starts_with(prefix); ++each) {
    if (each->second) return true;
  }
  return false;
}

std::string RevisionFiles::read(const std::string& path) const {
  const std::optional<std::string>* bytes = earlier(path);
  if (bytes == nullptr) return present_.read(path);
  if (!*bytes) throw FileError(path, "the base does not have it");
  return **bytes;
}

std::unique_ptr<std::istream> RevisionFiles::open(const std::string& path) const {
  return earlier(path) == nullptr ? present_.open(path) : std::make_unique<std::istringstream>(read(path));
}

std::string RevisionFiles::real_path(const std::string& path) const {
  std::string real = present_.real_path(path);
  if (!real.empty() || !exists(path)) return real;
  const std::string absolute = absolute_path(path);
  const std::string folder = parent_of(absolute);
  return real_path(folder + "/") + absolute.substr(folder.size());
}

bool RevisionFiles::exists(const std::string& path) const {
  const std::optional<std::string>* bytes = earlier(path);
  if (bytes != nullptr) return bytes->has_value() && !path.ends_with("/.");
  return present_.exists(path) || held_files(path);
}

Files::Listing RevisionFiles::list(const std::string& folder) const {
  Listing listing =
      held_files(folder) && !present_.is_folder(absolute_path(folder)) ? Listing() : present_.list(folder);
  const std::string prefix = absolute_path(folder) + "/";
  for (auto each = differences_.lower_bound(prefix);
       each != differences_.end() && each->first.starts_with(prefix); ++each) {
    const size_t slash = each->first.find('/', prefix.size());
    const std::string name = each->first.substr(0, slash).substr(prefix.size());
    const auto place = std::ranges::lower_bound(listing.entries, name, {}, &FolderEntry::name);
    const bool is_listed = place != listing.entries.end() && place->name == name;
    if (each->second && !is_listed) {
      listing.entries.insert(place, {name, slash != std::string::npos});
    } else if (!each->second && is_listed && slash == std::string::npos && new_files_ == Hidden::kSkip) {
      listing.entries.erase(place);
    }
  }
  return listing;
}

std::vector<std::string> RevisionFiles::replace(const std::vector<Replacement>& files) {
  throw InputError(files.at(0).path + ": the base is never written");
}

}  // namespace prunelint
