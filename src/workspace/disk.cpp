#include "workspace/disk.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <set>
#include <system_error>

#include "text/format.h"
#include "text/input_limits.h"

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
std::string read_all(Fill fill) {
  std::string bytes;
  std::array<char, size_t{64} << 10>
      buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled before it is read
  for (size_t count = buffer.size(); count == buffer.size();) {
    count = fill(buffer.data(), buffer.size());
    bytes.append(buffer.data(), count);
    if (bytes.size() > limits::kFileBytes)
      throw LimitExceeded(formatted("the file is past the limit of {} MiB", limits::kFileBytes >> 20));
  }
  return bytes;
}

// Each linked folder is entered once, so that a loop ends.
void add_files(const fs::path& folder, const std::string& prefix, std::set<fs::path>& linked,
               std::vector<std::string>& paths) {
  std::error_code error;
  for (fs::directory_iterator each(folder, error); !error && each != end(each); each.increment(error)) {
    const std::string name = each->path().filename().string();
    std::error_code ignored;
    if (name.starts_with('.')) continue;
    if (each->is_regular_file(ignored)) {
      paths.push_back(prefix + name);
    } else if (each->is_directory(ignored) &&
               (!each->is_symlink(ignored) || linked.insert(fs::canonical(each->path(), ignored)).second)) {
      add_files(each->path(), prefix + name + "/", linked, paths);
    }
  }
}

}  // namespace

std::string DiskFiles::read(const std::string& path) const {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw InputError(formatted("{}: cannot be read: {}", path, last_error()));
  static_cast<void>(std::setvbuf(file.get(), nullptr, _IONBF, 0));
  std::string bytes =
      read_all([&file](char* buffer, size_t size) { return std::fread(buffer, 1, size, file.get()); });
  if (std::ferror(file.get()) != 0) throw InputError(formatted("{}: cannot be read: {}", path, last_error()));
  return bytes;
}

std::unique_ptr<std::istream> DiskFiles::open(const std::string& path) const {
  auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*stream) throw InputError(formatted("{}: cannot be read: {}", path, last_error()));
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
  return fs::exists(path, error);
}

std::vector<std::string> DiskFiles::files_below(const std::string& folder) const {
  std::vector<std::string> paths;
  std::set<fs::path> linked;
  add_files(folder.empty() ? "." : folder, "", linked, paths);
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::string> DiskFiles::folders_in(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator each(folder, error); !error && each != end(each); each.increment(error)) {
    if (std::error_code ignored; each->is_directory(ignored))
      names.push_back(each->path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

void DiskFiles::replace(const std::string& path, std::string_view expected, std::string_view bytes) {
  const auto refuse = [&path](const std::string& cause) {
    return InputError(formatted("{}: not changed: {}", path, cause));
  };
  std::error_code error;
  // Through a link, it is the file that is replaced.
  const fs::path target = fs::canonical(path, error);
  const fs::file_status status = fs::status(target, error);
  if (error) throw refuse(error.message());
  if (!fs::is_regular_file(status)) throw refuse("it is not a regular file");
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) throw refuse("it is read-only");

  const fs::path draft = target.parent_path() / formatted(".prunelint-{:08x}.tmp", std::random_device()());
  File file(std::fopen(draft.string().c_str(), "wbx"));
  if (!file) throw refuse("its folder cannot be written: " + last_error());
  try {
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
    if (std::fclose(file.release()) != 0 || !written) throw refuse(last_error());
    fs::permissions(draft, status.permissions(), error);
    if (read(path) != expected) throw refuse("it has changed since it was read");
    fs::rename(draft, target, error);
    if (error) throw refuse(error.message());
  } catch (const std::runtime_error&) {
    fs::remove(draft, error);
    throw;
  }
}

void DiskFiles::write(const std::string& path, std::string_view bytes) {
  if (!exists(path) && !File(std::fopen(path.c_str(), "wbx")))
    throw InputError(formatted("{}: cannot be written: {}", path, last_error()));
  replace(path, read(path), bytes);
}

std::string read_stream(std::istream& stream) {
  return read_all([&stream](char* buffer, size_t size) {
    stream.read(buffer, static_cast<std::streamsize>(size));
    return static_cast<size_t>(stream.gcount());
  });
}

}  // namespace prunelint
