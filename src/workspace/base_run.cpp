#include "workspace/base_run.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "check/comparison.h"
#include "workspace/discovery.h"
#include "workspace/loosened.h"
#include "workspace/model_names.h"
#include "workspace/readers.h"
#include "workspace/revision_files.h"

namespace prunelint {
namespace {

// It is what the hook's `--base HEAD` has to mean where pre-commit compares two commits.
std::string base_under_pre_commit(const std::string& base, const FrameworkOptions& options) {
  const std::optional<std::string> from =
      options.environment ? options.environment("PRE_COMMIT_FROM_REF") : std::nullopt;
  return base == "HEAD" && from && !from->empty() ? *from + "..." : base;
}

class BaseRun {
 public:
  BaseRun(const std::string& base, Request request, Files& files)
      : base_(base_under_pre_commit(base, request.frameworks)),
        request_(std::move(request)),
        files_(files),
        configs_(files, request_.config, request_.catalogs),
        revision_(revision_named(base_, request_.paths = paths_for(request_, files, configs_), files)),
        earlier_(files, revision_, Files::Hidden::kSkip),
        with_new_files_(files, revision_, Files::Hidden::kInclude) {
    for (const std::string& path : request_.paths) named_.insert(absolute_path(path));
  }

  RunResults execute() {
    RunResults now = run(request_, files_, configs_, nothing_);
    const bool is_compared = !is_run_on_all_files();
    const auto has_changed = [this](const std::string& path) {
      return revision_.changed.contains(path) || earlier_.is_new(path);
    };
    const auto is_named = [this](const auto& entry) { return lies_in_any(entry.first, named_); };
    if (is_compared && (std::ranges::any_of(revision_.changed, is_named) ||
                        std::ranges::any_of(now.checked_paths, has_changed)))
      add_readers(request_, now, has_changed, files_, configs_);
    std::ranges::move(configs_.warnings(), std::back_inserter(now.warnings));
    if (!is_compared) return now;
    now.base = base_;
    std::ranges::copy(revision_.warnings, std::back_inserter(now.warnings));
    warn_of_build_output(now);
    RunResults before = run_at_base(now);
    const std::string& first = *named_.begin();
    const ResolvedConfig& config = configs_.above(files_.is_folder(first) ? first : parent_of(first));
    if (revision_.description.empty()) {
      now.loosened = loosened_settings(revision_, files_, configs_, config);
      std::ranges::move(newly_ignored(revision_, files_), std::back_inserter(now.loosened));
    }
    const std::vector<ChangedFile> changed =
        revision_.description.empty() ? changed_files(now) : files_described(before, now);
    compare(before, changed, Policy(request_.selection, config.config, config.folder), now);
    return now;
  }

 private:
  // A commit hands over only the files that it changes. `pre-commit run --all-files` asks about all of them.
  bool is_run_on_all_files() const {
    const auto& environment = request_.frameworks.environment;
    return base_ == "HEAD" && environment && environment("PRE_COMMIT") &&
           std::ranges::any_of(
               named_, [this](const std::string& path) { return revision_.unchanged.contains(path); });
  }

  void warn_of_build_output(RunResults& now) const {
    for (const std::string& path : revision_.description.empty() ? named_ : std::set<std::string>()) {
      const bool is_output = path.ends_with(".json") || writer_of(path) != nullptr;
      const auto first = revision_.unchanged.lower_bound(path);
      const auto first_changed = revision_.changed.lower_bound(path);
      const bool was_there =
          (first != revision_.unchanged.end() && first->starts_with(path)) ||
          (first_changed != revision_.changed.end() && first_changed->first.starts_with(path));
      if (is_output && !was_there)
        now.warnings.push_back(
            formatted("the base has no {}, so all of it counts as new; `--base` also takes the manifest, the "
                      "compiled graph or a copy of the base's build",
                      shown_path(path)));
    }
  }

  RunResults run_at_base(RunResults& now) {
    Request request = request_;
    request.paths =
        revision_.description.empty() ? paths_at_base(now) : std::vector{shown_path(revision_.description)};
    try {
      // A catalog may list a new file, so the configuration sees those too.
      RunResults before =
          run(request, earlier_, earlier_configs_.emplace(with_new_files_, request.config, request.catalogs),
              nothing_);
      if (!revision_.description.empty() && !before.errors.empty())
        now.errors.push_back(formatted("--base {}: it cannot be read ({})", base_, before.errors[0]));
      return before;
    } catch (const InputError& error) {
      now.warnings.push_back(
          formatted("the base is checked with today's catalog, since its own is broken: {}", error.what()));
    }
    try {
      return run(request, earlier_, configs_, nothing_);
    } catch (const InputError& error) {
      now.warnings.back() =
          formatted("the base cannot be checked, so only the files that changed can fail: {}", error.what());
      RunResults nothing;
      nothing.errors = {error.what()};
      return nothing;
    }
  }

  std::vector<std::string> paths_at_base(const Results& now) const {
    std::vector<std::string> paths = request_.paths;
    std::erase_if(paths, [this](const std::string& path) { return !earlier_.exists(path); });
    // What is new here may have moved from anywhere.
    if (std::ranges::none_of(now.checked_paths,
                             [this](const std::string& path) { return earlier_.is_new(path); }))
      return paths;
    for (const auto& [path, bytes] : revision_.changed) {
      if (is_input(path) && !files_.exists(path) && !lies_in_any(path, named_))
        paths.push_back(shown_path(path));
    }
    return paths;
  }

  std::vector<ChangedFile> changed_files(const Results& now) const {
    std::set<std::string> paths;
    for (const auto& [path, bytes] : revision_.changed) {
      if (is_usually_read(path) && !path.ends_with(kConfigFileName)) paths.insert(path);
    }
    for (const std::string& path : now.checked_paths) paths.insert(absolute_path(path));
    for (const Finding& finding : now.findings) paths.insert(absolute_path(finding.scope.file->path()));
    std::vector<ChangedFile> changed;
    for (const std::string& path : paths) {
      if (revision_.unchanged.contains(path) || files_.is_folder(path)) continue;
      try {
        const auto text_in = [&path](const Files& files) {
          return files.exists(path) ? files.source(shown_path(path)) : nullptr;
        };
        ChangedFile file{text_in(earlier_), text_in(files_)};
        if (file.differs()) changed.push_back(std::move(file));
      } catch (const FileError&) {
        continue;  // The check itself reports a file that cannot be read.
      }
    }
    return changed;
  }

  // A description has the whole project, of which only a part may be checked now.
  std::vector<ChangedFile> files_described(Results& before, const Results& now) const {
    std::map<std::string, ChangedFile> by_path;
    for (const ExplainedStatement& each : now.explained)
      by_path[absolute_path(each.scope.file->path())].after = each.scope.file;
    const auto is_unchecked = [&](const auto& each) {
      const std::string path = absolute_path(each.scope.file->path());
      return !by_path.contains(path) && files_.exists(path);
    };
    std::erase_if(before.findings, is_unchecked);
    std::erase_if(before.explained, is_unchecked);
    for (const ExplainedStatement& each : before.explained)
      by_path[absolute_path(each.scope.file->path())].before = each.scope.file;
    std::vector<ChangedFile> changed;
    for (const auto& [path, file] : by_path) {
      if (file.differs()) changed.push_back(file);
    }
    return changed;
  }

  std::string base_;
  Request request_;
  Files& files_;
  Configs configs_;
  Revision revision_;
  RevisionFiles earlier_;
  RevisionFiles with_new_files_;
  std::optional<Configs> earlier_configs_;
  std::set<std::string> named_;
  std::istringstream nothing_;
};

}  // namespace

RunResults run_against(const std::string& base, Request request, Files& files) {
  request.selection.validate();
  if (std::ranges::count(request.paths, "-") > 0)
    throw InputError("--base compares files, and cannot take standard input");
  request.analysis.explain = true;
  std::istringstream nothing;
  RunResults fixed = request.fixing == Request::Fixing::kWrite ? run(request, files, nothing) : RunResults();
  request.fixing = Request::Fixing::kNone;
  const auto state = std::make_shared<BaseRun>(base, std::move(request), files);
  RunResults results = state->execute();
  results.state.insert(results.state.begin(), state);
  results.fixed = fixed.fixed;
  results.changed_paths = std::move(fixed.changed_paths);
  if (results.errors.empty()) results.errors = std::move(fixed.errors);
  return results;
}

}  // namespace prunelint
