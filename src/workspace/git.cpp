#include "workspace/git.h"

#include <algorithm>
#include <system_error>

#include "catalog/calendar.h"
#include "text/ascii.h"
#include "text/errors.h"
#include "text/format.h"
#include "workspace/process.h"

namespace prunelint {
namespace {

ProcessResult git(const std::string& root, std::vector<std::string> arguments, std::string_view input = {}) {
  // A partial clone would fetch what it lacks, and a file monitor is another program.
  arguments.insert(arguments.begin(), {"git", "-C", root + "/", "--no-optional-locks", "-c",
                                       "protocol.allow=never", "-c", "core.fsmonitor=false"});
  try {
    return run_process(std::move(arguments), input);
  } catch (const std::system_error& error) {
    throw InputError(
        formatted("--base: git cannot be started ({}); install it, or name a folder", error.what()));
  }
}

std::string answer_of(ProcessResult reply) {
  if (!reply.is_ok) throw InputError("--base: git says: " + excerpt(reply.err, 300));
  return std::move(reply.out);
}

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::string tree_of(const std::string& root, const std::string& revision) {
  const bool wants_merge_base = revision.ends_with("...");
  const std::string name = revision.substr(0, revision.size() - (wants_merge_base ? 3 : 0));
  ProcessResult found =
      git(root, {"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"});
  const bool exists = found.is_ok;
  if (exists && wants_merge_base) found = git(root, {"merge-base", std::string(trim(found.out)), "HEAD"});
  if (found.is_ok) return std::string(trim(found.out));
  const bool is_shallow = trim(answer_of(git(root, {"rev-parse", "--is-shallow-repository"}))) == "true";
  // Before the first commit everything is new.
  if (name == "HEAD")
    return std::string(trim(answer_of(git(root, {"hash-object", "-t", "tree", "--stdin"}))));
  if (!is_shallow)
    throw InputError(
        formatted("--base {}: {}", revision,
                  exists ? "it shares no history with HEAD" : "there is no such revision or folder"));
  const std::string branch = name.substr(name.starts_with("origin/") ? name.find('/') + 1 : 0);
  const bool needs_history = wants_merge_base || name.find_first_of("~^") != std::string::npos;
  const std::string wanted = branch == name ? name : formatted("{}:refs/remotes/{}", branch, name);
  throw InputError(formatted(
      "--base {}: this shallow clone lacks it; run `git fetch {}`, or check out with `fetch-depth: 0`",
      revision,
      needs_history ? "--unshallow origin" + (exists || branch == name ? "" : " " + wanted)
                    : "--depth=1 origin " + wanted));
}

}  // namespace

Differences differences_from_revision(const std::string& root, const std::string& revision) {
  Differences differences;
  const std::string untracked = answer_of(git(root, {"ls-files", "-z", "--others", "--exclude-standard"}));
  for (std::string_view rest = untracked; !rest.empty();) {
    const std::string path = formatted("{}/{}", root, take_until(rest, '\0'));
    if (is_compared(path)) differences[path] = std::nullopt;
  }
  // Unlike `git diff`, this never refreshes the index.
  const std::string listed = answer_of(
      git(root, {"diff-index", "-z", "--no-renames", "--ignore-submodules", tree_of(root, revision), "--"}));
  std::vector<std::string> paths;
  std::string objects;
  for (std::string_view rest = listed; !rest.empty();) {
    // A record is `:old-mode new-mode old-object new-object status`, and then the path.
    std::string_view record = take_until(rest, '\0');
    const std::string path = formatted("{}/{}", root, take_until(rest, '\0'));
    const std::string_view mode = take_until(record, ' ');
    take_until(record, ' ');
    if (!is_compared(path)) continue;
    if (mode == ":000000") differences[path] = std::nullopt;
    if (!mode.starts_with(":100")) continue;
    paths.push_back(path);
    objects.append(take_until(record, ' ')).append("\n");
  }
  const std::string blobs = answer_of(git(root, {"cat-file", "--batch=%(objectsize)"}, objects));
  std::string_view rest = blobs;
  for (const std::string& path : paths) {
    const std::optional<int64_t> size = parse_integer(take_until(rest, '\n'));
    if (!size)
      throw InputError(
          formatted("--base {}: this partial clone lacks its {}; run `git diff {}` once to fetch it",
                    revision, shown_path(path), revision));
    differences[path] = rest.substr(0, static_cast<size_t>(*size));
    rest.remove_prefix(std::min(static_cast<size_t>(*size) + 1, rest.size()));
  }
  return differences;
}

}  // namespace prunelint
