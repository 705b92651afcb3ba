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
#include <list>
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

// The new text of a file, which waits beside it. Unless it is committed, it leaves nothing behind.
class Draft {
 public:
  explicit Draft(const Replacement& file) : file_(file) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code error;
    if (!path_.empty()) std::filesystem::remove(path_, error);
    // A folder that has got its file is not empty, and stays.
    for (const std::filesystem::path& folder : new_folders_) std::filesystem::remove(folder, error);
  }

  const Replacement& file() const { return file_; }
  bool has_other_names() const { return has_other_names_; }
  InputError refusal(const std::string& cause) const {
    return InputError(formatted("{}: not changed: {}", file_.path, cause));
  }

  void write() {
    namespace fs = std::filesystem;
    std::error_code error;
    // Through a link, it is the file that is replaced.
    target_ = fs::weakly_canonical(fs::absolute(file_.path), error);
    const fs::file_status status = fs::status(target_, error);
    const bool is_new = !fs::exists(status);
    if (is_new) make_folders();
    if (!is_new && !fs::is_regular_file(status)) throw refusal("it is not a regular file");
    if (!is_new && (status.permissions() & fs::perms::owner_write) == fs::perms::none)
      throw refusal("it is read-only");
    has_other_names_ = !is_new && fs::hard_link_count(target_, error) > 1;

    const fs::path path = target_.parent_path() / formatted(".prunelint-{:08x}.tmp", std::random_device()());
    std::FILE* stream = std::fopen(path.string().c_str(), "wbx");
    if (stream == nullptr)
      throw refusal("its folder cannot be written: " + std::generic_category().message(errno));
    path_ = path;
    // The mode comes first, so that a private file's text is never open to others.
    if (!is_new) fs::permissions(path_, status.permissions(), error);
    const bool is_written =
        std::fwrite(file_.bytes.data(), 1, file_.bytes.size(), stream) == file_.bytes.size();
    if (std::fclose(stream) != 0 || !is_written) throw refusal(std::generic_category().message(errno));
    if (!is_new && !take_owner(path_, target_)) throw refusal("it would lose its owner or its group");
  }

  void commit() {
    std::error_code error;
    std::filesystem::rename(path_, target_, error);
    if (error) throw refusal(error.message());
    path_.clear();
  }

  void take_back() const {
    if (!file_.expected) {
      std::error_code error;
      std::filesystem::remove(target_, error);
      return;
    }
    const Replacement old{file_.path, file_.bytes, *file_.expected};
    Draft draft(old);
    draft.write();
    draft.commit();
  }

 private:
  void make_folders() {
    std::error_code error;
    for (auto folder = target_.parent_path();
         folder.has_relative_path() && !std::filesystem::exists(folder, error); folder = folder.parent_path())
      new_folders_.push_back(folder);
    std::filesystem::create_directories(target_.parent_path(), error);
  }

  const Replacement& file_;
  std::filesystem::path target_;
  std::filesystem::path path_;
  std::vector<std::filesystem::path> new_folders_;  // The deepest comes first.
  bool has_other_names_ = false;
};

}  // namespace

std::vector<std::string> replace_files(const std::vector<Replacement>& files,
                                       const std::function<bool(const Replacement&)>& is_as_expected) {
  const Uninterrupted uninterrupted;
  // New files go first: whenever the program is killed, no model has a marker without its macro.
  std::list<Draft> drafts;
  for (const Replacement& file : files)
    drafts.emplace(file.expected ? drafts.end() : drafts.begin(), file)->write();
  std::vector<std::string> warnings;
  for (const Draft& draft : drafts) {
    if (!is_as_expected(draft.file())) throw draft.refusal("it has changed since it was read");
    if (draft.has_other_names())
      warnings.push_back(draft.file().path + ": it was a hard link, and its other names keep the old text");
  }
  auto next = drafts.begin();
  try {
    for (; next != drafts.end(); ++next) next->commit();
  } catch (const InputError&) {
    while (next != drafts.begin()) (--next)->take_back();
    throw;
  }
  return warnings;
}

}  // namespace prunelint
