#include "workspace/disk.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include "text/format.h"
#include "text/input_limits.h"
#include "workspace/replacement.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_error() { return std::generic_category().message(errno); }

// `fill` reads into a buffer and returns how much it got.
template <typename Fill>
std::string read_all(const std::string& path, Fill fill) {
  std::string bytes;
  std::array<char, size_t{64} << 10>
      buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled before it is read
  for (size_t count = buffer.size(); count == buffer.size();) {
    count = fill(buffer.data(), buffer.size());
    bytes.append(buffer.data(), count);
    if (bytes.size() > limits::kFileBytes)
      throw FileError(path, formatted("the file is past the limit of {} MiB", limits::kFileBytes >> 20),
                      true);
  }
  return bytes;
}

template <typename T, typename Ask>
T remembered(std::unordered_map<std::string, T>& answers, const std::string& path, const Ask& ask) {
  const auto known = answers.find(path);
  return known != answers.end() ? known->second : answers.emplace(path, ask()).first->second;
}

}  // namespace

std::string DiskFiles::read(const std::string& path) const {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw FileError(path, "cannot be read: " + last_error());
  static_cast<void>(std::setvbuf(file.get(), nullptr, _IONBF, 0));
  std::string bytes =
      read_all(path, [&file](char* buffer, size_t size) { return std::fread(buffer, 1, size, file.get()); });
  if (std::ferror(file.get()) != 0) throw FileError(path, "cannot be read: " + last_error());
  return bytes;
}

std::unique_ptr<std::istream> DiskFiles::open(const std::string& path) const {
  auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*stream) throw FileError(path, "cannot be read: " + last_error());
  return stream;
}

std::string DiskFiles::real_path(const std::string& path) const {
  std::error_code error;
  const fs::path real = fs::canonical(path.empty() ? "." : path, error);
  return !error && (fs::is_regular_file(real, error) || fs::is_directory(real, error)) ? real.generic_string()
                                                                                       : "";
}

bool DiskFiles::exists(const std::string& path) const {
  std::error_code error;
  // Windows drops the dot, and would find a file too.
  return path.ends_with("/.") ? fs::is_directory(path, error) : fs::exists(path, error);
}

Files::Listing DiskFiles::list(const std::string& folder) const {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator each(folder.empty() ? "." : folder, error); !error && each != end(each);
       each.increment(error)) {
    std::error_code fault;
    FolderEntry entry{each->path().filename().string(), each->is_directory(fault)};
    if (fault) entry.problem = fault.message();
    entry.is_link_loop = fault == std::errc::too_many_symbolic_link_levels;
    if (!fault && !entry.is_folder && !each->is_regular_file(fault)) continue;
    entry.is_link = each->is_symlink(fault);
    listing.entries.push_back(std::move(entry));
  }
  if (error) listing.problem = error.message();
  std::ranges::sort(listing.entries, {}, &FolderEntry::name);
  return listing;
}

bool DiskFiles::is_link(const std::string& path) const {
  std::error_code error;
  return fs::is_symlink(path, error);
}

std::vector<std::string> DiskFiles::replace(const std::vector<Replacement>& files) {
  return replace_files(files, [this](const Replacement& file) {
    return file.expected ? read(file.path) == *file.expected : !exists(file.path) && !is_link(file.path);
  });
}

std::string RememberedFiles::read(const std::string& path) const {
  return remembered(contents_, path, [&] { return DiskFiles::read(path); });
}

std::string RememberedFiles::real_path(const std::string& path) const {
  return remembered(real_paths_, path, [&] { return DiskFiles::real_path(path); });
}

Files::Listing RememberedFiles::list(const std::string& folder) const {
  return remembered(listings_, folder, [&] { return DiskFiles::list(folder); });
}

bool RememberedFiles::is_link(const std::string& path) const {
  return remembered(links_, path, [&] { return DiskFiles::is_link(path); });
}

std::string read_stream(const std::string& name, std::istream& stream) {
  return read_all(name, [&stream](char* buffer, size_t size) {
    stream.read(buffer, static_cast<std::streamsize>(size));
    return static_cast<size_t>(stream.gcount());
  });
}

}  // namespace prunelint
