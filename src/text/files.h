#pragma once

#include <iosfwd>
#include <istream>
#include <optional>
#include <vector>

#include "text/source_file.h"

namespace prunelint {

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  bool is_link = false;
  std::string problem;  // It says why the entry cannot be looked at, as for a link to nothing.
  bool is_link_loop = false;
};

struct Replacement {
  std::string path;
  std::optional<std::string> expected;  // The file still holds this. Without it, the file is new.
  std::string bytes;
};

// All file access goes through this, so that the core runs on any store.
class Files {
 public:
  enum class Hidden : uint8_t { kSkip, kInclude };

  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  virtual ~Files() = default;

  // These three throw FileError. `open` is for a file that is too large to hold.
  virtual std::string read(const std::string& path) const = 0;
  virtual std::unique_ptr<std::istream> open(const std::string& path) const = 0;
  SourcePtr source(const std::string& path) const { return std::make_shared<SourceFile>(path, read(path)); }

  // The absolute path with every link followed. It is empty for anything but a regular file or a folder.
  virtual std::string real_path(const std::string& path) const = 0;
  virtual bool exists(const std::string& path) const = 0;
  virtual bool is_link(const std::string& /*path*/) const { return false; }
  bool is_folder(const std::string& path) const { return exists(path + "/."); }

  // The folder's regular files and folders by name, or else the reason why it cannot be read.
  struct Listing {
    std::vector<FolderEntry> entries;
    std::string problem;
  };
  virtual Listing list(const std::string& folder) const = 0;
  // The sorted paths of the files at any depth below a folder, relative to it.
  std::vector<std::string> files_below(const std::string& folder, Hidden hidden = Hidden::kSkip) const;

  // Why the store would neither read nor write there. It is empty if it would.
  virtual std::string refusal_of(const std::string& /*path*/) const { return {}; }

  // Replaces all of the files, or else throws InputError and changes none. Returns any warnings.
  virtual std::vector<std::string> replace(const std::vector<Replacement>& files) = 0;
};

// Absolute paths are normalised, with forward slashes and no trailing one.
std::string absolute_path(const std::string& path);
std::string parent_of(const std::string& absolute);
// The path as it is shown, which is relative to the working folder.
std::string shown_path(const std::string& absolute);

}  // namespace prunelint
