#include "workspace/revision_files.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "lint/config.h"
#include "text/errors.h"

namespace prunelint {
namespace {

// Packages that git does not track, or that an older copy lacks, would make every model that uses them
// differ.
size_t place_of_packages(std::string_view relative) {
  return std::min(
      {relative.find("/dbt_packages/"), relative.find("/dbt_modules/"), relative.find("/node_modules/")});
}

bool is_installed(std::string_view relative) { return place_of_packages(relative) != std::string_view::npos; }

bool is_local_setting(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with('.') || name == kConfigFileName || name == "profiles.yml" ||
         name.ends_with(".tfvars");
}

}  // namespace

std::string RevisionFiles::followed(const std::string& absolute) const {
  const std::string& root = revision_.root;
  if (!absolute.starts_with(root + "/") || revision_.unchanged.contains(absolute) ||
      revision_.changed.contains(absolute))
    return absolute;
  for (size_t end = root.size(); end < absolute.size();) {
    end = std::min(absolute.find('/', end + 1), absolute.size());
    const std::string part = absolute.substr(0, end);
    if (!present_.is_link(part)) continue;
    const bool is_as_it_was =
        revision_.unchanged_links.contains(part) || is_installed(part.substr(root.size()) + "/");
    const std::string real = is_as_it_was ? present_.real_path(part) : "";
    if (real.empty()) return {};
    const std::string path = real + absolute.substr(end);
    return path.starts_with(real_root_ + "/") ? followed(root + path.substr(real_root_.size())) : path;
  }
  return absolute;
}

// An installed package is the base's too, unless the list of packages has changed, or the local package of
// which it is a copy.
bool RevisionFiles::is_installed_alike(const std::string& absolute) const {
  const size_t place = place_of_packages(std::string_view(absolute).substr(revision_.root.size()));
  if (place == std::string_view::npos) return false;
  const std::string project = absolute.substr(0, revision_.root.size() + place);
  const bool is_npm = absolute.substr(project.size()).starts_with("/node_modules/");
  const auto has_changed = [&](const char* list) { return revision_.changed.contains(project + list); };
  if (is_npm ? has_changed("/package.json") || has_changed("/package-lock.json")
             : std::ranges::any_of(std::array{"/packages.yml", "/dependencies.yml", "/package-lock.yml"},
                                   has_changed))
    return false;
  const size_t inside = absolute.find('/', absolute.find('/', project.size() + 1) + 1);
  const std::string own = inside != std::string::npos ? absolute.substr(inside) : "";
  return !own.starts_with("/macros/") || std::ranges::none_of(revision_.changed, [&](const auto& entry) {
    return entry.first.ends_with(own) && entry.first != project + own;
  });
}

bool RevisionFiles::is_new(const std::string& path) const {
  const std::string own = followed(absolute_path(path));
  const bool is_accounted_for =
      !own.empty() && (!own.starts_with(revision_.root + "/") || revision_.unchanged.contains(own) ||
                       revision_.changed.contains(own) || is_installed_alike(own));
  return !is_accounted_for && !is_local_setting(absolute_path(path)) && present_.exists(path) &&
         !present_.is_folder(path);
}

const std::function<std::string()>* RevisionFiles::earlier(const std::string& path) const {
  const std::string own = followed(absolute_path(path));
  const auto found = revision_.changed.find(own);
  const bool is_todays_config = own.ends_with("/" + std::string(kConfigFileName)) && present_.exists(path);
  return found != revision_.changed.end() && !is_todays_config ? &found->second : nullptr;
}

bool RevisionFiles::held_files(const std::string& folder) const {
  const std::string own = followed(absolute_path(folder));
  const auto first = revision_.changed.lower_bound(own + "/");
  return !own.empty() && first != revision_.changed.end() && first->first.starts_with(own + "/");
}

std::string RevisionFiles::read(const std::string& path) const {
  if (const auto* bytes = earlier(path)) return (*bytes)();
  if (is_hidden(path)) throw FileError(path, "the base does not have it");
  return present_.read(path);
}

std::unique_ptr<std::istream> RevisionFiles::open(const std::string& path) const {
  return earlier(path) == nullptr && !is_hidden(path) ? present_.open(path)
                                                      : std::make_unique<std::istringstream>(read(path));
}

std::string RevisionFiles::real_path(const std::string& path) const {
  std::string real = present_.real_path(path);
  if (!real.empty() || !exists(path)) return real;
  const std::string absolute = absolute_path(path);
  const std::string folder = parent_of(absolute);
  return real_path(folder + "/") + absolute.substr(folder.size());
}

bool RevisionFiles::exists(const std::string& path) const {
  if (path.ends_with("/.")) return present_.exists(path) || held_files(path);
  return earlier(path) != nullptr || (present_.exists(path) ? !is_hidden(path) : held_files(path));
}

Files::Listing RevisionFiles::list(const std::string& folder) const {
  const std::string absolute = absolute_path(folder);
  Listing listing = held_files(folder) && !present_.is_folder(absolute) ? Listing() : present_.list(folder);
  std::erase_if(listing.entries, [&](const FolderEntry& entry) {
    return !entry.is_folder && is_hidden(absolute + "/" + entry.name);
  });
  const std::string own = followed(absolute);
  const std::string prefix = (own.empty() ? absolute : own) + "/";
  for (auto each = revision_.changed.lower_bound(prefix);
       each != revision_.changed.end() && each->first.starts_with(prefix); ++each) {
    const size_t slash = each->first.find('/', prefix.size());
    const std::string name = each->first.substr(0, slash).substr(prefix.size());
    const auto place = std::ranges::lower_bound(listing.entries, name, {}, &FolderEntry::name);
    if (place == listing.entries.end() || place->name != name)
      listing.entries.insert(place, {name, slash != std::string::npos});
  }
  return listing;
}

std::vector<std::string> RevisionFiles::replace(const std::vector<Replacement>& files) {
  throw InputError(files.at(0).path + ": the base is never written");
}

}  // namespace prunelint
