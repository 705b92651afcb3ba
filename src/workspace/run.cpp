#include "workspace/run.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/lazy.h"
#include "frontends/sql.h"
#include "text/input_limits.h"
#include "check/calls.h"
#include "workspace/discovery.h"
#include "workspace/disk.h"
#include "check/fix_loop.h"
#include "workspace/overlay.h"
#include "workspace/parallel.h"
#include "workspace/schedule_run.h"
#include "workspace/framework_run.h"
#include "check/suppress.h"
#include "check/checker.h"

namespace prunelint {
namespace {

// A file outside any framework.
struct Job {
  Input input;
  Variants units;
  std::vector<TablePtr> declared;
  Results results;
};

class Run {
 public:
  Run(const Request& request, Files& files, Configs& configs, std::istream& standard_input)
      : request_(request),
        files_(files),
        standard_input_(standard_input),
        configs_(configs),
        frameworks_(files_, request.frameworks),
        workers_(request.jobs) {}

  RunResults execute() {
    plan();
    workers_.for_each(jobs_.size(), [this](size_t index) { load(jobs_[index]); });
    // Under a configuration, DDL reaches other files only through `catalog`, so that every kind of run
    // agrees.
    for (const Job& job : jobs_) {
      if (job.input.project->is_configured()) continue;
      for (const TablePtr& table : job.declared) shared_ddl_.add(table);
    }
    // The largest first, so that no thread is left alone with one at the end.
    std::vector<Job*> queue;
    queue.reserve(jobs_.size());
    for (Job& job : jobs_) queue.push_back(&job);
    std::ranges::sort(queue, std::greater(),
                      [](const Job* job) { return job->units.empty() ? 0 : job->units[0].script.size(); });
    workers_.for_each(queue.size(), [&](size_t index) { check(*queue[index]); });
    for (Job& job : jobs_) total_.take(std::move(job.results));
    for (const FrameworkRun& site : framework_runs_) total_.take(check(site));
    if (has_schedules_) {
      total_.take(check_schedules());
      drop_untimed_overlaps(total_);
    }
    if (!framework_runs_.empty() || has_schedules_) {
      total_.sort();
      total_.drop_repeats();
    }
    return std::move(total_);
  }

 private:
  void plan() {
    std::vector<std::string> paths = request_.paths;
    if (std::erase(paths, "-") > 0) plan_standard_input();
    Discovery found = discover(paths, configs_, frameworks_, files_, workers_);
    total_.errors.insert(total_.errors.end(), found.errors.begin(), found.errors.end());
    jobs_.reserve(jobs_.size() + found.inputs.size());
    for (Input& input : found.inputs) add(std::move(input));
  }

  void plan_standard_input() {
    const std::string& path = request_.stdin_name;
    try {
      std::string bytes = read_stream(standard_input_);
      if (request_.fixing == Request::Fixing::kWrite) total_.fixed_stdin = bytes;
      files_.put(path, std::move(bytes));
    } catch (const LimitExceeded& limit) {
      // Whoever reads the fixed text from standard output must not take nothing for it.
      total_.errors.push_back(path + ": " + limit.what());
      return;
    }
    const std::string absolute = absolute_path(path);
    Input input{path, &configs_.above(parent_of(absolute)), request_.stdin_origin};
    if (path != Request().stdin_name) input.site = frameworks_.above(parent_of(absolute), path);
    input.from_stdin = true;
    input.is_schedules = !is_input(path) && schedules::is_export(files_, path, true);
    if (!input.project->excludes(absolute)) add(std::move(input));
  }

  void add(Input input) {
    engines_.try_emplace(input.project, request_.selection, input.project->config);
    if (input.is_schedules) {
      has_schedules_ = true;
      schedules_.add(input, files_, request_.analysis.now);
      return;
    }
    const std::optional<std::vector<Task>> tasks = tasks_for(input, files_);
    if (!tasks) {
      jobs_.push_back({std::move(input)});
    } else if (input.site != nullptr) {
      auto run = std::ranges::find(framework_runs_, input.site, &FrameworkRun::site);
      if (run == framework_runs_.end()) run = framework_runs_.insert(run, {input.site});
      run->add(*tasks, input);
    }
  }

  void load(Job& job) {
    Input& input = job.input;
    try {
      if (input.problem.empty())
        job.units = sql_units(std::make_shared<SourceFile>(input.path, files_.read(input.path)),
                              input.project->config.template_values);
      for (const Unit& unit : job.units)
        std::ranges::move(declared_tables(unit.script, unit.map), std::back_inserter(job.declared));
    } catch (const LimitExceeded& limit) {
      input.problem = limit.what();
    } catch (const InputError& error) {
      const std::string message = error.what();
      input.problem = "it " + message.substr(input.path.size() + 2);
      if (input.origin == InputOrigin::kNamed) job.results.errors.push_back(message);
      if (input.from_stdin) total_.fixed_stdin.reset();
    }
    if (!input.problem.empty())
      job.units = {problem_unit(std::make_shared<SourceFile>(input.path, ""), {input.problem})};
  }

  Checker checker_for(const ResolvedConfig& project, const Declarations* own_ddl) const {
    Catalog catalog = configs_.catalog_for(project);
    if (own_ddl != nullptr) catalog.ddl.push_back(own_ddl);
    if (!project.is_configured())
      catalog.ddl.insert(catalog.ddl.end(), {&shared_ddl_, &schedules_.declared()});
    return {std::move(catalog), engines_.at(&project), request_.analysis,
            [this](const SourceFile& file) { return is_checked(file); }};
  }

  bool is_checked(const SourceFile& file) const {
    const auto list_paths = [this] {
      std::set<std::string> paths;
      for (const Job& job : jobs_) paths.insert(absolute_path(job.input.path));
      for (const FrameworkRun& run : framework_runs_) {
        for (const auto& [task, entry] : run.entries) paths.insert(run.site->absolute + task.relative);
      }
      return paths;
    };
    return checked_paths_.get(list_paths).contains(absolute_path(file.path()));
  }

  Results check(const Variants& units, const ResolvedConfig& project, const Declarations* own_ddl = nullptr) const {
    return checker_for(project, own_ddl).check(units);
  }

  Results check_schedules() {
    return schedules_.check(workers_, [this](const ResolvedConfig& project) {
      Checker checker = checker_for(project, nullptr);
      // Under a configuration they are one file, whose DDL holds for all of it.
      if (project.is_configured()) checker.catalog.ddl.push_back(&schedules_.declared());
      return checker;
    });
  }

  Results suppressed(Results results, const ResolvedConfig& project) const {
    if (!request_.analysis.explain) suppress(results, project, engines_.at(&project));
    return results;
  }

  void check(Job& job) {
    if (!job.results.errors.empty()) return;
    const ResolvedConfig& project = *job.input.project;
    Declarations own_ddl;
    for (TablePtr& table : std::exchange(job.declared, {})) own_ddl.add(std::move(table));
    job.results = suppressed(check(std::exchange(job.units, {}), project, &own_ddl), project);
    fix(job.results, job.input.from_stdin ? job.input.path : "", [&](const EditedFiles& edited) {
      const auto file = std::make_shared<SourceFile>(job.input.path, edited.begin()->second.text.text());
      return suppressed(check(sql_units(file, project.config.template_values), project, &own_ddl), project);
    });
    job.results.files = 1;
  }

  Results check(const FrameworkRun& run) {
    const auto check_units = [this](const Variants& units, const ResolvedConfig& its_own) {
      return check(units, its_own);
    };
    if (run.entries.empty()) return {};
    const ResolvedConfig& project = *run.entries.begin()->second.project;
    Results results = suppressed(run.check(*run.site->site, workers_, check_units), project);
    fix(results, run.stdin_path, [&](const EditedFiles& edited) {
      OverlayFiles files(static_cast<Files&>(files_));
      for (const auto& [path, file] : edited) files.put(path, file.text.text());
      return suppressed(run.check(*run.site->site->reopened(files), workers_, check_units), project);
    });
    return results;
  }

  // `stdin_path` is empty unless the text came from standard input, which is then all that may change.
  void fix(Results& results, const std::string& stdin_path,
           std::function<Results(const EditedFiles&)> check_again) {
    if (request_.fixing == Request::Fixing::kNone) return;
    FixLoop::Outcome mended = FixLoop{request_.most_daring, stdin_path, std::move(check_again)}.mend(results);
    results.errors = mended.results.errors;
    if (request_.fixing == Request::Fixing::kDiff) {
      for (const auto& [path, file] : mended.files) results.diff += file.text.diff(path);
      results.fixed = mended.results.fixed;
      return;
    }
    bool all_written = !mended.files.empty();
    for (const auto& [path, file] : mended.files) {
      try {
        const std::string bytes = file.original->encode(file.text.text());
        if (stdin_path.empty()) files_.replace(path, file.original->encode(file.original->text()), bytes);
        if (!stdin_path.empty()) total_.fixed_stdin = bytes;
      } catch (const std::runtime_error& error) {
        results.errors.emplace_back(error.what());
        all_written = false;
      }
    }
    if (all_written) results = std::move(mended.results);
  }

  const Request& request_;
  OverlayFiles files_;
  std::istream& standard_input_;
  Configs& configs_;
  Frameworks frameworks_;
  Workers workers_;
  std::vector<Job> jobs_;
  std::vector<FrameworkRun> framework_runs_;
  ScheduleRun schedules_;
  bool has_schedules_ = false;
  std::map<const ResolvedConfig*, rules::Engine> engines_;
  Declarations shared_ddl_;
  Lazy<std::set<std::string>> checked_paths_;
  RunResults total_;
};

}  // namespace

RunResults run(const Request& request, Files& files, std::istream& standard_input) {
  request.selection.validate();
  const auto configs = std::make_shared<Configs>(files, request.config, request.catalogs);
  RunResults results = run(request, files, *configs, standard_input);
  results.warnings = configs->warnings();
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
