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
  // A partial clone would fetch what it lacks, and a file monitor is another program. The user's setting for
  // one protocol would win over the general one.
  for (const char* protocol : {"", "file.", "git.", "ssh.", "http.", "https.", "ext."})
    arguments.insert(arguments.begin(), {"-c", formatted("protocol.{}allow=never", protocol)});
  arguments.insert(arguments.begin(),
                   {"git", "-C", root + "/", "--no-optional-locks", "-c", "core.fsmonitor=false"});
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
  // Git takes the tag, where the branch is most often meant.
  const ProcessResult branch_of_name =
      git(root, {"rev-parse", "--quiet", "--verify", "--end-of-options", "refs/heads/" + name});
  if (exists && branch_of_name.is_ok && branch_of_name.out != found.out)
    throw InputError(formatted("--base {0}: that is both a branch and a tag; write `heads/{1}` or `tags/{1}`",
                               revision, name));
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

// Reads one repository's tree into a revision.
class TreeReader {
 public:
  TreeReader(std::string root, const std::string& name, const Files& files, Revision& revision)
      : root_(std::move(root)), name_(name), files_(files), revision_(revision) {}

  void read(const std::string& tree) {
    find_doubted(tree);
    const std::string listed = answer_of(ask({"ls-tree", "-r", "-z", tree}));
    for (std::string_view rest = listed; !rest.empty();) {
      // A record is `mode type object`, a tab and the path.
      const std::string_view mode = take_until(rest, ' ');
      take_until(rest, ' ');
      const std::string object(take_until(rest, '\t'));
      take(mode, object, formatted("{}/{}", root_, take_until(rest, '\0')));
    }
    read_wanted_blobs();
  }

 private:
  // In a hook, git names the outer repository in the environment.
  std::vector<std::string> addressed(std::vector<std::string> arguments) const {
    if (root_ != revision_.root) arguments.insert(arguments.begin(), {"--git-dir=.git", "--work-tree=."});
    return arguments;
  }
  ProcessResult ask(std::vector<std::string> arguments, std::string_view input = {}) const {
    return git(root_, addressed(std::move(arguments)), input);
  }

  void find_doubted(const std::string& tree) {
    // Unlike `git diff`, this never refreshes the index.
    const std::string listed =
        answer_of(ask({"diff-index", "-z", "--no-renames", "--ignore-submodules", tree, "--"}));
    for (std::string_view rest = listed; !rest.empty();) {
      // A record is `:old-mode new-mode old-object new-object status`, and then the path.
      std::string_view record = take_until(rest, '\0').substr(1);
      const std::string_view old_mode = take_until(record, ' ');
      has_other_mode_[formatted("{}/{}", root_, take_until(rest, '\0'))] =
          old_mode != take_until(record, ' ');
    }
    // Git does not look at a file that is marked `assume-unchanged` or `skip-worktree`.
    const std::string tagged = answer_of(ask({"ls-files", "-z", "-v"}));
    for (std::string_view rest = tagged; !rest.empty();) {
      const std::string_view tag = take_until(rest, ' ');
      const std::string_view relative = take_until(rest, '\0');
      if (tag == "H") continue;
      std::string path = formatted("{}/{}", root_, relative);
      if (files_.exists(path)) has_other_mode_.try_emplace(std::move(path), false);
    }
  }

  void take(std::string_view mode, const std::string& object, std::string path) {
    const bool is_doubted = has_other_mode_.contains(path);
    if (mode == "160000") {
      take_submodule(object, path);
    } else if (mode == "120000") {
      if (!is_doubted) revision_.unchanged_links.insert(std::move(path));
    } else if (!is_doubted) {
      revision_.unchanged.insert(std::move(path));
    } else if (is_usually_read(path)) {
      objects_.append(object).append("\n");
      wanted_.push_back(std::move(path));
    } else {
      // It may be a template that Terraform reads, and is more often a picture.
      revision_.changed[path] = [root = root_, arguments = addressed({"cat-file", "blob", object}), path] {
        ProcessResult blob = git(root, arguments);
        if (!blob.is_ok) throw FileError(shown_path(path), "this clone lacks its text at the base");
        return std::move(blob.out);
      };
    }
  }

  void take_submodule(const std::string& commit, const std::string& path) {
    if (!files_.exists(path + "/.git")) return;
    TreeReader submodule(path, name_, files_, revision_);
    if (submodule.ask({"cat-file", "-e", commit + "^{tree}"}).is_ok) return submodule.read(commit);
    revision_.warnings.push_back(
        formatted("the submodule {} lacks the commit {} of the base, so all of it counts as new",
                  shown_path(path), commit.substr(0, 12)));
  }

  bool holds_now(const std::string& path, std::string_view bytes) const {
    try {
      return !has_other_mode_.at(path) && files_.read(path) == bytes;
    } catch (const FileError&) {
      return false;
    }
  }

  void read_wanted_blobs() {
    const std::string blobs = answer_of(ask({"cat-file", "--batch=%(objectsize)"}, objects_));
    std::string_view rest = blobs;
    for (const std::string& path : wanted_) {
      const std::optional<int64_t> size = parse_integer(take_until(rest, '\n'));
      if (!size)
        throw InputError(
            formatted("--base {0}: this partial clone lacks its {1}; run `git diff {0}` once to fetch it",
                      name_, shown_path(path)));
      const std::string_view bytes = rest.substr(0, static_cast<size_t>(*size));
      rest.remove_prefix(std::min(bytes.size() + 1, rest.size()));
      if (holds_now(path, bytes)) {
        revision_.unchanged.insert(path);
      } else {
        revision_.changed[path] = [old = std::string(bytes)] { return old; };
      }
    }
  }

  std::string root_;
  const std::string& name_;
  const Files& files_;
  Revision& revision_;
  std::map<std::string, bool> has_other_mode_;  // It has each file that git does not show to be unchanged.
  std::vector<std::string> wanted_;
  std::string objects_;
};

}  // namespace

Revision revision_in_git(const std::string& root, const std::string& revision, const Files& files) {
  Revision found{root};
  TreeReader(root, revision, files, found).read(tree_of(root, revision));
  return found;
}

bool names_a_commit(const std::string& root, const std::string& name) {
  try {
    return git(root, {"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"}).is_ok;
  } catch (const InputError&) {
    return false;  // A folder needs no git.
  }
}

}  // namespace prunelint
