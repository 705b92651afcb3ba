#include "workspace/base_run.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "catalog/table_name.h"
#include "check/comparison.h"
#include "workspace/discovery.h"
#include "workspace/model_names.h"
#include "workspace/revision.h"

namespace prunelint {
namespace {

bool lies_in_any(const std::string& absolute, const std::vector<std::string>& places) {
  return std::ranges::any_of(places, [&absolute](const std::string& place) {
    return absolute == place || absolute.starts_with(place + "/");
  });
}

// The folder in which the readers of a path's tables are looked for: its project, or else its repository.
std::string surroundings_of(const std::string& absolute, const Files& files) {
  const std::string start = files.is_folder(absolute) ? absolute : parent_of(absolute);
  const std::string root = repository_above(start, files).value_or(absolute_path("."));
  for (std::string folder = start; folder.starts_with(root + "/"); folder = parent_of(folder)) {
    if (std::ranges::any_of(files.list(folder + "/").entries, [](const FolderEntry& entry) {
          return entry.name == kConfigFileName || marks_a_project(entry.name);
        }))
      return folder;
  }
  return lies_in_any(start, {root}) ? root : start;
}

// A template may give a table another name than its model has. A view passes a change on to its own readers.
Words names_made_by(const Results& results, const std::function<bool(const std::string&)>& is_changed) {
  Words names;
  std::set<std::string> loading;
  for (const ExplainedStatement& statement : results.explained) {
    if (statement.target() != nullptr) loading.insert(statement.scope.file->path());
  }
  for (const ExplainedStatement& statement : results.explained) {
    const std::string& path = statement.scope.file->path();
    if (loading.contains(path) && !is_changed(path)) continue;
    names.insert({statement.model, std::string(last_part(statement.defines))});
    if (statement.target() != nullptr) names.emplace(last_part(statement.target()->table));
  }
  for (const auto& [path, table] : results.declared) {
    if (is_changed(path)) names.emplace(last_part(table->name));
  }
  names.erase("");
  return names;
}

class BaseRun {
 public:
  BaseRun(const std::string& base, Request request, Files& files)
      : request_(std::move(request)), files_(files), configs_(files, request_.config, request_.catalogs) {
    request_.paths = paths_for(request_, files, configs_);
    differences_ = differences_from(base, request_.paths, files);
    for (const std::string& path : request_.paths) named_.push_back(absolute_path(path));
  }

  RunResults execute() {
    RunResults now = run(request_, files_, configs_, nothing_);
    if (has_changed(named_)) add_readers(now);
    std::ranges::move(configs_.warnings(), std::back_inserter(now.warnings));
    if (differences_.empty()) {
      now.known_at_base = std::exchange(now.findings, {}).size();
      return now;
    }
    RevisionFiles earlier(files_, differences_, Files::Hidden::kSkip);
    // A catalog may list a new file, so the configuration sees those too.
    RevisionFiles with_new_files(files_, differences_, Files::Hidden::kInclude);
    Configs configs(with_new_files, request_.config, request_.catalogs);
    const RunResults before = run(earlier_request(earlier), earlier, configs, nothing_);
    std::vector<ChangedFile> changed;
    for (const auto& [path, bytes] : differences_) {
      try {
        changed.push_back({bytes ? earlier.source(shown_path(path)) : nullptr,
                           files_.exists(path) ? files_.source(shown_path(path)) : nullptr});
      } catch (const FileError&) {
        continue;  // The check itself reports a file that cannot be read.
      }
    }
    const ResolvedConfig& config =
        configs_.above(files_.is_folder(named_[0]) ? named_[0] : parent_of(named_[0]));
    compare(before, changed, Policy(request_.selection, config.config, config.folder), now);
    return now;
  }

 private:
  bool has_changed(const std::vector<std::string>& places) const {
    return std::ranges::any_of(differences_,
                               [&places](const auto& entry) { return lies_in_any(entry.first, places); });
  }

  void add_readers(RunResults& now) {
    std::set<std::string> folders;
    for (const std::string& path : named_) folders.insert(shown_path(surroundings_of(path, files_)));
    std::erase_if(folders,
                  [this](const std::string& folder) { return lies_in_any(absolute_path(folder), named_); });
    if (folders.empty()) return;
    Frameworks frameworks(files_, configs_, request_.frameworks);
    Workers workers(request_.jobs);
    std::vector<Input> others =
        discover({folders.begin(), folders.end()}, configs_, frameworks, files_, workers).inputs;
    // A property file that mentions a model would bring in all that it lists.
    std::erase_if(others, [this](const Input& input) {
      return !input.problem.empty() || input.path.ends_with(".yml") || input.path.ends_with(".yaml") ||
             lies_in_any(absolute_path(input.path), named_);
    });
    // A changed macro or setting changes the models that it brings in, which are all that the first run has.
    std::set<std::string> reached(now.checked_paths.begin(), now.checked_paths.end());
    const auto is_changed = [&](const std::string& path) {
      const std::string absolute = absolute_path(path);
      return reached.contains(path) && (differences_.contains(absolute) || !lies_in_any(absolute, named_));
    };
    for (Words searched;;) {
      Words names = names_made_by(now, is_changed);
      std::erase_if(names, [&searched](const std::string& name) { return !searched.insert(name).second; });
      const auto reads_one = [&](const Input& input) {
        const bool is_reader = mentions(input.path, names);
        if (is_reader) request_.paths.push_back(input.path);
        return is_reader;
      };
      if (names.empty() || std::erase_if(others, reads_one) == 0) return;
      now = run(request_, files_, configs_, nothing_);
    }
  }

  bool mentions(const std::string& path, const Words& names) const {
    try {
      return mentions_any(files_.source(path)->text(), names);
    } catch (const FileError&) {
      return false;
    }
  }

  Request earlier_request(const Files& earlier) const {
    Request request = request_;
    std::erase_if(request.paths, [&earlier](const std::string& path) { return !earlier.exists(path); });
    // What is new here may have moved from anywhere.
    const bool has_new_file = std::ranges::any_of(differences_, [this](const auto& entry) {
      return !entry.second && lies_in_any(entry.first, named_);
    });
    for (const auto& [path, bytes] : differences_) {
      if (has_new_file && is_input(path) && !files_.exists(path) && !lies_in_any(path, named_))
        request.paths.push_back(shown_path(path));
    }
    return request;
  }

  Request request_;
  Files& files_;
  Differences differences_;
  Configs configs_;
  std::vector<std::string> named_;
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
  results.base = base;
  results.fixed = fixed.fixed;
  results.changed_paths = std::move(fixed.changed_paths);
  if (results.errors.empty()) results.errors = std::move(fixed.errors);
  return results;
}

}  // namespace prunelint
