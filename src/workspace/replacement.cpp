#include "workspace/replacement.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <random>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "text/errors.h"
#include "text/format.h"

namespace prunelint {
namespace {

// Holds Ctrl-C and a request to stop back while it lives, so that no draft is left behind.
class Uninterrupted {
 public:
  Uninterrupted() {
    for (size_t index = 0; index < kSignals.size(); ++index)
      previous_.at(index) = std::signal(kSignals.at(index), [](int number) { pending = number; });
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() {
    for (size_t index = 0; index < kSignals.size(); ++index)
      static_cast<void>(std::signal(kSignals[index], previous_[index]));
    if (const int number = pending.exchange(0); number != 0) static_cast<void>(std::raise(number));
  }

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM};
  static inline std::atomic<int> pending = 0;
  static inline std::mutex turn;
  std::scoped_lock<std::mutex> lock_{turn};
  std::array<void (*)(int), kSignals.size()> previous_{};
};

bool take_owner([[maybe_unused]] const std::filesystem::path& draft,
                [[maybe_unused]] const std::filesystem::path& target) {
#ifndef _WIN32
  struct stat old{};
  struct stat made{};
  if (stat(target.c_str(), &old) != 0 || stat(draft.c_str(), &made) != 0) return false;
  return (old.st_uid == made.st_uid && old.st_gid == made.st_gid) ||
         chown(draft.c_str(), old.st_uid, old.st_gid) == 0;
#else
  return true;
#endif
}

}  // namespace

std::string replace_file(const std::string& path, std::string_view bytes,
                         const std::function<bool()>& is_as_expected) {
  namespace fs = std::filesystem;
  const auto refuse = [&path](const std::string& cause) {
    return InputError(formatted("{}: not changed: {}", path, cause));
  };
  std::error_code error;
  // Through a link, it is the file that is replaced.
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  const fs::file_status status = fs::status(target, error);
  const bool is_new = !fs::exists(status);
  if (is_new) fs::create_directories(target.parent_path(), error);
  if (!is_new && !fs::is_regular_file(status)) throw refuse("it is not a regular file");
  if (!is_new && (status.permissions() & fs::perms::owner_write) == fs::perms::none)
    throw refuse("it is read-only");
  const bool has_other_names = !is_new && fs::hard_link_count(target, error) > 1;

  const Uninterrupted uninterrupted;
  const fs::path draft = target.parent_path() / formatted(".prunelint-{:08x}.tmp", std::random_device()());
  std::FILE* file = std::fopen(draft.string().c_str(), "wbx");
  if (file == nullptr)
    throw refuse("its folder cannot be written: " + std::generic_category().message(errno));
  // The mode comes first, so that a private file's text is never open to others.
  if (!is_new) fs::permissions(draft, status.permissions(), error);
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  const bool is_closed = std::fclose(file) == 0;
  try {
    if (!is_written || !is_closed) throw refuse(std::generic_category().message(errno));
    if (!is_new && !take_owner(draft, target)) throw refuse("it would lose its owner or its group");
    if (!is_as_expected()) throw refuse("it has changed since it was read");
    fs::rename(draft, target, error);
    if (error) throw refuse(error.message());
  } catch (const std::runtime_error&) {
    fs::remove(draft, error);
    throw;
  }
  return has_other_names ? path + ": it was a hard link, and its other names keep the old text" : "";
}

}  // namespace prunelint
