#include "workspace/run.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "catalog/table_name.h"
#include "check/checker.h"
#include "check/fix_check.h"
#include "check/fix_loop.h"
#include "check/flows.h"
#include "frontends/lazy.h"
#include "text/format.h"
#include "workspace/dialects.h"
#include "workspace/disk.h"
#include "workspace/fence.h"
#include "workspace/framework_run.h"
#include "workspace/model_names.h"
#include "workspace/overlay.h"

namespace prunelint {
namespace {

// A file outside any framework's project.
struct Job {
  Input input;
  FileUnits units;
  Declarations own_ddl;
  std::shared_ptr<const Declarations> folder_ddl;
  Results results;
  std::vector<Input>
      others;  // The files of a Terraform folder may share their SQL, so they are fixed as one.

  bool holds(const std::string& path) const {
    return input.path == path || std::ranges::count(others, path, &Input::path) > 0;
  }

  // The queries of exports depend on each other, whichever files they lie in.
  bool is_export() const { return input.frontend != nullptr && input.frontend->recognises != nullptr; }
  bool has_schedules() const {
    return is_export() || std::ranges::any_of(units.scripts, [](const Variants& each) {
             return each[0].schedule != nullptr;
           });
  }
};

std::vector<std::string> with_stdin_named(std::vector<std::string> paths, const std::string& stdin_name) {
  std::ranges::replace(paths, std::string("-"), stdin_name);
  return paths;
}

class Run {
 public:
  Run(const Request& request, Files& files, Configs& configs, std::istream& standard_input)
      : request_(request),
        paths_(paths_for(request, files, configs)),
        fenced_(files, with_stdin_named(paths_, request.stdin_name)),
        files_(fenced_, {}),
        standard_input_(standard_input),
        configs_(configs),
        frameworks_(files_, configs, request.frameworks),
        dialects_(files_),
        workers_(request.jobs) {
    workers_.progress = request.progress;
  }

  RunResults execute() {
    plan();
    workers_.for_each(jobs_.size(), [this](size_t index) { load(jobs_[index]); });
    std::set<std::string> claimed;
    for (const Job& job : jobs_)
      std::ranges::transform(job.units.claimed, std::inserter(claimed, claimed.end()), absolute_path);
    drop_jobs_of(claimed);
    for (FrameworkRun& run : framework_runs_)
      std::erase_if(run.entries, [&](const auto& entry) {
        return claimed.contains(run.framework->absolute + entry.first.relative);
      });
    join_folders();
    std::vector<Job*> queue;
    queue.reserve(jobs_.size());
    for (Job& job : jobs_) {
      // Under a configuration, DDL reaches other files only through `catalog`, so that every kind of run
      // agrees.
      for (const TablePtr& table : job.units.declared) {
        if (is_all_template(table->name)) continue;
        if (job.is_export() || !job.input.config->is_configured())
          (job.is_export() ? exported_ddl_ : shared_ddl_).add(table);
      }
      queue.push_back(&job);
    }
    // The largest come first, so that no thread is left alone with one at the end.
    std::ranges::sort(queue, std::greater(), [](const Job* job) {
      return job->units.scripts.empty() ? 0 : job->units.scripts[0][0].script.size();
    });
    // Exports go before the rest, since their calls settle how often a procedure runs.
    std::vector<Job*> exports;
    std::ranges::copy_if(queue, std::back_inserter(exports), &Job::has_schedules);
    check_exports(exports);
    workers_.for_each(queue.size(), [&](size_t index) {
      Job& job = *queue[index];
      job.results.take(check(job, std::exchange(job.units, {}), files_));
    });
    for (const Job& job : jobs_) std::ranges::copy(job.results.fills, std::back_inserter(fills_));
    workers_.for_each(queue.size(), [&](size_t index) { finish(*queue[index]); });
    for (Job& job : jobs_) total_.take(std::move(job.results));
    for (const FrameworkRun& run : framework_runs_) total_.take(finish(run));
    if (!framework_runs_.empty() || !exports.empty() || !claimed.empty()) {
      total_.sort();
      total_.drop_repeats();
    }
    return std::move(total_);
  }

 private:
  void plan() {
    std::vector<std::string> paths = paths_;
    if (std::erase(paths, "-") > 0) plan_standard_input();
    add_affected_files(paths);
    Discovery found = discover(paths, configs_, frameworks_, files_, workers_);
    total_.errors.insert(total_.errors.end(), found.errors.begin(), found.errors.end());
    jobs_.reserve(jobs_.size() + found.inputs.size());
    for (Input& input : found.inputs) add(std::move(input));
    // A project may have its models beside its own folder.
    std::set<std::string> claimed;
    for (const FrameworkRun& run : framework_runs_) {
      for (const auto& [task, entry] : run.entries) {
        if (task.relative.starts_with("../"))
          claimed.insert(absolute_path(run.framework->absolute + task.relative));
      }
    }
    drop_jobs_of(claimed);
  }

  // A hook or an editor names only the file that has changed.
  void add_affected_files(std::vector<std::string>& paths) const {
    std::set<std::string> affected;
    for (const std::string& path : paths) {
      for (const Frontend& frontend : frontends()) {
        if (frontend.affected_by == nullptr || affected.contains(path) || files_.is_folder(path)) continue;
        for (std::string& other : frontend.affected_by(files_, path)) affected.insert(std::move(other));
      }
    }
    paths.insert(paths.end(), affected.begin(), affected.end());
  }

  void join_folders() {
    std::map<const Declarations*, Job*> first_of;
    for (Job& job : jobs_) {
      Job* first = job.folder_ddl ? first_of.try_emplace(job.folder_ddl.get(), &job).first->second : &job;
      if (first == &job || first->input.from_stdin) continue;
      std::ranges::move(std::exchange(job.units.scripts, {}), std::back_inserter(first->units.scripts));
      first->others.push_back(job.input);
    }
  }

  void drop_jobs_of(const std::set<std::string>& paths) {
    if (!paths.empty())
      std::erase_if(jobs_,
                    [&paths](const Job& job) { return paths.contains(absolute_path(job.input.path)); });
  }

  void plan_standard_input() {
    const std::string& path = request_.stdin_name;
    try {
      std::string bytes = read_stream(path, standard_input_);
      if (request_.fixing == Request::Fixing::kWrite) total_.fixed_stdin = bytes;
      files_.put(path, std::move(bytes));
    } catch (const FileError& error) {
      // Whoever reads the fixed text from standard output must not take nothing for it.
      total_.errors.emplace_back(error.what());
      return;
    }
    const std::string absolute = absolute_path(path);
    Input input{.path = path,
                .config = &configs_.above(parent_of(absolute)),
                .origin = request_.stdin_origin,
                .frontend = &frontend_of_named(path, files_),
                .from_stdin = true};
    if (path != Request().stdin_name) input.framework = frameworks_.above(parent_of(absolute), path);
    if (!input.config->excludes(absolute)) add(std::move(input));
  }

  void add(Input input) {
    if (total_.configured_baseline.empty() && !input.config->config.baseline.empty())
      total_.configured_baseline =
          shown_path(absolute_path(input.config->folder + input.config->config.baseline));
    policies_.try_emplace(input.config, request_.selection, input.config->config, input.config->folder);
    const std::optional<std::vector<Task>> tasks = tasks_for(input, files_);
    if (!tasks) {
      jobs_.push_back({std::move(input)});
    } else if (input.framework != nullptr) {
      auto run = std::ranges::find(framework_runs_, input.framework, &FrameworkRun::framework);
      if (run == framework_runs_.end()) run = framework_runs_.insert(run, {input.framework});
      run->add(*tasks, input);
    }
  }

  FileUnits read(const Input& input, const Files& files,
                 const LazyMap<std::string, FolderUnits>& folders) const {
    const SourcePtr file = files.source(input.path);
    const Frontend& frontend = input.frontend->read != nullptr ? *input.frontend : frontends()[0];
    // Only a path that was named can be a pipe, as in `check <(git show main:load.sql)`.
    const bool is_alone =
        input.path == Request().stdin_name ||
        (input.origin == InputOrigin::kNamed && !input.from_stdin && files.real_path(input.path).empty());
    if (std::optional<Problem> foreign = &frontend == frontends().data()
                                             ? dialects_.why_foreign(*file, *input.config, is_alone)
                                             : std::nullopt)
      return {{{problem_unit(file, std::move(*foreign))}}};
    return frontend.read(file,
                         {files, input.config->config.template_values, request_.analysis.now, &folders});
  }

  FileUnits read_again(const Job& job, const Files& files) const {
    const LazyMap<std::string, FolderUnits> folders;
    FileUnits units = read(job.input, files, folders);
    for (const Input& other : job.others)
      std::ranges::move(read(other, files, folders).scripts, std::back_inserter(units.scripts));
    return units;
  }

  void load(Job& job) {
    const Input& input = job.input;
    Problem problem{input.problem};
    try {
      if (input.problem.empty()) job.units = read(input, files_, folders_);
    } catch (const FileError& error) {
      if (input.from_stdin) total_.fixed_stdin.reset();
      if (job.is_export() || (input.origin == InputOrigin::kNamed && !error.is_past_limit)) {
        job.results.errors = {error.what()};
        return;
      }
      problem = problem_of(error);
    }
    if (!problem.message.empty())
      job.units.scripts = {{problem_unit(std::make_shared<SourceFile>(input.path, ""), problem)}};
    for (const TablePtr& table : job.units.declared) job.own_ddl.add(table);
    job.folder_ddl = job.units.declared_beside;
    const bool holds_nothing = input.frontend != nullptr && input.frontend->is_host &&
                               job.units.scripts.empty() && job.units.declared.empty();
    job.results = {.errors = job.units.errors,
                   .warnings = job.units.warnings,
                   .files = holds_nothing ? 0U : 1U,
                   .checked_paths = {input.path}};
    for (const TablePtr& table : job.units.declared) {
      if (!table->is_alteration) job.results.declared.emplace_back(input.path, table);
    }
  }

  Checker checker_for(const ResolvedConfig& config, const Job* job = nullptr) const {
    Catalog catalog = configs_.catalog_for(config);
    const bool is_export = job != nullptr && job->is_export();
    if (job != nullptr && !is_export) catalog.ddl.push_back(&job->own_ddl);
    if (job != nullptr && job->folder_ddl) catalog.ddl.push_back(job->folder_ddl.get());
    if (!config.is_configured()) catalog.ddl.push_back(&shared_ddl_);
    if (!config.is_configured() || is_export) catalog.ddl.push_back(&exported_ddl_);
    return {std::move(catalog), policies_.at(&config), request_.analysis,
            [this](const SourceFile& file) { return is_checked(file); }};
  }

  bool is_checked(const SourceFile& file) const {
    const auto list_paths = [this] {
      std::set<std::string> paths;
      for (const Job& job : jobs_) paths.insert(absolute_path(job.input.path));
      for (const FrameworkRun& run : framework_runs_) {
        for (const auto& [task, entry] : run.entries) paths.insert(run.framework->absolute + task.relative);
      }
      return paths;
    };
    return checked_paths_.get(list_paths).contains(absolute_path(file.path()));
  }

  Results check(const Job& job, FileUnits units, Files& files) const {
    const Checker checker = checker_for(*job.input.config, &job);
    std::vector<CheckedPart> parts;
    parts.reserve(units.scripts.size());
    for (Variants& script : units.scripts) parts.emplace_back(checker, std::move(script));
    const auto reader_of = [&](const EditedFiles& edited) -> FixCheck::Reader {
      return [scripts = read_again(job, OverlayFiles(files, edited)).scripts](size_t part) {
        return part < scripts.size() ? scripts[part] : Variants();
      };
    };
    // Each file has a thread to itself already.
    const auto in_turn = [](size_t count, const auto& work) {
      for (size_t index = 0; index < count; ++index) work(index);
    };
    return FixCheck{reader_of, in_turn}.run(std::move(parts));
  }

  void check_exports(const std::vector<Job*>& exports) {
    workers_.for_each(exports.size(), [&](size_t index) {
      exports[index]->results.take(check(*exports[index], std::exchange(exports[index]->units, {}), files_));
    });
    std::vector<ExplainedStatement> scheduled;
    for (const Job& job : jobs_) {
      std::ranges::copy_if(
          job.results.explained, std::back_inserter(scheduled),
          [](const ExplainedStatement& each) { return each.schedule && !each.schedule->is_orchestrated; });
      for (const Location& place : job.results.timed)
        timed_.emplace(absolute_path(place.file->path()), place.span.begin);
    }
    for (const rules::Race& race : races_among(scheduled)) {
      Job& job = **std::ranges::find_if(
          exports, [&race](const Job* each) { return each->holds(race.scope.file->path()); });
      policies_.at(job.input.config)
          .run_rules(rules::ProjectCheck{{&race, 1}, {}, job.results.findings}, job.results.findings);
    }
  }

  Results settled(Results results, const ResolvedConfig& config) const {
    // On its own a procedure is taken to run daily. Where a schedule calls it, the finding at the call stands
    // instead.
    for (Finding& finding : results.findings) {
      if (finding.depends_on_period && !finding.schedule &&
          timed_.contains({absolute_path(finding.scope.file->path()), finding.scope.span.begin}))
        finding.certainty = Certainty::kSuperseded;
    }
    // The table that a watermark is read from may be filled in any file.
    if (std::ranges::any_of(results.findings,
                            [](const Finding& each) { return each.unrelated_to.has_value(); }))
      std::ranges::copy(fills_, std::back_inserter(results.fills));
    return policies_.at(&config).applied(std::move(results));
  }

  void finish(Job& job) {
    const Input& input = job.input;
    job.results = settled(std::move(job.results), *input.config);
    fix(job.results, input.from_stdin ? input.path : "", [&](Files& edited) {
      Results results = settled(check(job, read_again(job, edited), edited), *input.config);
      results.files = 1;
      return results;
    });
  }

  // Only dbt serves other warehouses too. Its profile says which, but is seldom in the repository.
  std::optional<Results> note_if_foreign(const FrameworkRun& run) const {
    const OpenFramework& framework = *run.framework;
    const ResolvedConfig& config = *run.entries.begin()->second.config;
    std::optional<Problem> foreign =
        framework.project->may_be_foreign()
            ? dialects_.why_foreign_project(absolute_path(framework.absolute), config)
            : std::nullopt;
    if (!foreign) return std::nullopt;
    const auto marker =
        std::make_shared<SourceFile>(framework.shown + std::string(framework.frontend->markers[0]), "");
    Results results = checker_for(config).check({problem_unit(marker, std::move(*foreign))});
    results.files = 1;
    return settled(std::move(results), config);
  }

  Results finish(const FrameworkRun& run) {
    if (run.entries.empty()) return {};
    const auto check_project = [&](const FrameworkProject& project, Files& files) {
      Results results = run.check(project, files, workers_,
                                  [this](const ResolvedConfig& config) { return checker_for(config); });
      results.sort();
      results.drop_repeats();
      return settled(std::move(results), *run.entries.begin()->second.config);
    };
    Results results = check_project(*run.framework->project, files_);
    if (std::optional<Results> note = results.findings.empty() ? std::nullopt : note_if_foreign(run))
      return std::move(*note);
    if (results.catalog_misses.size() > results.catalog_hits) {
      const auto& [ours, theirs] = *results.catalog_misses.begin();
      const std::string target = run.framework->project->target_of(theirs);
      total_.warnings.push_back(
          formatted("the catalog matches {} of the {} models that it seems to list: it has `{}` where the "
                    "project builds `{}`; try `--target {}`",
                    results.catalog_hits, results.catalog_hits + results.catalog_misses.size(), theirs, ours,
                    target.empty() ? "prod" : target));
    }
    fix(results, run.stdin_path,
        [&](Files& edited) { return check_project(*run.framework->project->reopened(edited), edited); });
    return results;
  }

  // `stdin_path` is empty unless the text came from standard input, which is then all that may change.
  void fix(Results& results, const std::string& stdin_path,
           const std::function<Results(Files&)>& check_again) {
    if (request_.fixing == Request::Fixing::kNone) return;
    const auto check_edited = [&](const EditedFiles& edited) {
      OverlayFiles files(files_, edited);
      return check_again(files);
    };
    FixLoop::Outcome mended =
        FixLoop{request_.most_daring, stdin_path, check_edited, request_.selection.select}.mend(results);
    std::ranges::copy(mended.results.errors, std::back_inserter(results.errors));
    if (request_.fixing == Request::Fixing::kDiff) {
      for (const auto& [path, file] : mended.files) results.diff += file.text.diff(path);
      results.fixed = mended.results.fixed;
      return;
    }
    if (mended.files.empty()) return;
    std::vector<Replacement> files;
    try {
      for (const auto& [path, file] : mended.files) {
        const SourceFile& old = *file.original;
        files.push_back({path, file.is_new ? std::nullopt : std::optional(old.encode(old.text())),
                         old.encode(file.text.text())});
      }
      if (stdin_path.empty()) std::ranges::move(files_.replace(files), std::back_inserter(results.warnings));
    } catch (const InputError& error) {
      results.errors.push_back(formatted(
          "{}{}", error.what(), mended.files.size() > 1 ? "; so no file of its project was changed" : ""));
      return;
    }
    if (!stdin_path.empty()) total_.fixed_stdin = files[0].bytes;
    mended.results.warnings = std::move(results.warnings);
    std::ranges::transform(files, std::back_inserter(mended.results.changed_paths), &Replacement::path);
    results = std::move(mended.results);
  }

  const Request& request_;
  std::vector<std::string> paths_;
  FencedFiles fenced_;
  OverlayFiles files_;
  std::istream& standard_input_;
  Configs& configs_;
  Frameworks frameworks_;
  Dialects dialects_;
  LazyMap<std::string, FolderUnits> folders_;
  Workers workers_;
  std::vector<Job> jobs_;
  std::vector<FrameworkRun> framework_runs_;
  std::map<const ResolvedConfig*, Policy> policies_;
  Declarations shared_ddl_;
  Declarations exported_ddl_;
  std::set<std::pair<std::string, uint32_t>> timed_;
  std::vector<Fill> fills_;
  Lazy<std::set<std::string>> checked_paths_;
  RunResults total_;
};

}  // namespace

RunResults run(const Request& request, Files& files, std::istream& standard_input) {
  request.selection.validate();
  const auto configs = std::make_shared<Configs>(files, request.config, request.catalogs);
  RunResults results = run(request, files, *configs, standard_input);
  std::ranges::move(configs->warnings(), std::back_inserter(results.warnings));
  results.state.push_back(configs);
  return results;
}

RunResults run(const Request& request, Files& files, Configs& configs, std::istream& standard_input) {
  const auto state = std::make_shared<Run>(request, files, configs, standard_input);
  RunResults results = state->execute();
  results.state = {state};
  return results;
}

}  // namespace prunelint
