#include "workspace/overlay.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace prunelint {

OverlayFiles::OverlayFiles(Files& base, const EditedFiles& edited) : base_(base) {
  for (const auto& [path, file] : edited) put(path, file.text.text());
}

void OverlayFiles::put(const std::string& path, std::string bytes) {
  by_absolute_path_[absolute_path(path)] = std::move(bytes);
}

const std::string* OverlayFiles::find(const std::string& path) const {
  const auto found =
      by_absolute_path_.empty() ? by_absolute_path_.end() : by_absolute_path_.find(absolute_path(path));
  return found == by_absolute_path_.end() ? nullptr : &found->second;
}

std::string OverlayFiles::read(const std::string& path) const {
  const std::string* bytes = find(path);
  return bytes != nullptr ? *bytes : base_.read(path);
}

std::unique_ptr<std::istream> OverlayFiles::open(const std::string& path) const {
  const std::string* bytes = find(path);
  return bytes != nullptr ? std::make_unique<std::istringstream>(*bytes) : base_.open(path);
}

std::string OverlayFiles::real_path(const std::string& path) const {
  std::string real = base_.real_path(path);
  if (!real.empty() || find(path) == nullptr) return real;
  // A new file lies below the nearest folder that is there.
  const std::string absolute = absolute_path(path);
  std::string folder = parent_of(absolute);
  while (folder.find('/') != std::string::npos && base_.real_path(folder).empty()) folder = parent_of(folder);
  return base_.real_path(folder + "/") + absolute.substr(folder.size());
}

Files::Listing OverlayFiles::list(const std::string& folder) const {
  Listing listing = base_.list(folder);
  const std::string prefix = by_absolute_path_.empty() ? "" : absolute_path(folder) + "/";
  for (auto each = by_absolute_path_.lower_bound(prefix);
       each != by_absolute_path_.end() && each->first.starts_with(prefix); ++each) {
    const size_t slash = each->first.find('/', prefix.size());
    const std::string name = each->first.substr(0, slash).substr(prefix.size());
    const auto place = std::ranges::lower_bound(listing.entries, name, {}, &FolderEntry::name);
    if (place == listing.entries.end() || place->name != name)
      listing.entries.insert(place, {name, slash != std::string::npos});
  }
  return listing;
}

}  // namespace prunelint
