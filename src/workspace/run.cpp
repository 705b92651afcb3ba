#include "workspace/run.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/sql.h"
#include "text/input_limits.h"
#include "workspace/discovery.h"
#include "workspace/disk.h"
#include "workspace/parallel.h"
#include "workspace/unit_check.h"

namespace prunelint {
namespace {

struct Job {
  Input input;
  bool from_stdin = false;
  Unit unit;
  std::vector<TablePtr> declared;
  Results results;
};

template <typename T>
void move_append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

class Run {
 public:
  Run(const Request& request, Files& files, std::istream& standard_input)
      : request_(request),
        files_(files),
        standard_input_(standard_input),
        projects_(files, request.config, request.catalogs),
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
    std::ranges::sort(queue, std::greater(), [](const Job* job) { return job->unit.script.size(); });
    workers_.for_each(queue.size(), [&](size_t index) { check(*queue[index]); });
    for (Job& job : jobs_) gather(job.results);
    return std::move(total_);
  }

 private:
  void plan() {
    std::vector<std::string> paths = request_.paths;
    if (std::erase(paths, "-") > 0) {
      const std::string absolute = absolute_path(request_.stdin_name);
      const Project& project = projects_.above(absolute.substr(0, absolute.rfind('/')));
      if (!project.excludes(absolute)) {
        jobs_.push_back({{request_.stdin_name, &project, true}, true});
      } else if (request_.fixing == Request::Fixing::kWrite) {
        total_.fixed_stdin = read_stream(standard_input_);
      }
    }
    std::vector<Input> inputs = discover(paths, projects_, files_, workers_);
    jobs_.reserve(jobs_.size() + inputs.size());
    for (Input& input : inputs) jobs_.push_back({std::move(input)});
    for (const Job& job : jobs_)
      engines_.try_emplace(job.input.project, request_.selection, job.input.project->config);
  }

  void load(Job& job) {
    Input& input = job.input;
    if (!input.problem.empty()) return;
    try {
      auto file = std::make_shared<SourceFile>(
          input.path, job.from_stdin ? read_stream(standard_input_) : files_.read(input.path));
      job.unit = sql_unit(std::move(file), input.project->config.template_values);
      job.declared = declared_tables(job.unit.script, job.unit.map);
    } catch (const LimitExceeded& limit) {
      input.problem = limit.what();
      // Whoever reads the fixed text from standard output must not take nothing for it.
      if (job.from_stdin) job.results.errors.push_back(input.path + ": " + limit.what());
    } catch (const InputError& error) {
      const std::string message = error.what();
      input.problem = "it " + message.substr(input.path.size() + 2);
      if (input.named) job.results.errors.push_back(message);
    }
  }

  void check(Job& job) {
    if (!job.results.errors.empty()) return;
    const Project& project = *job.input.project;
    Declarations own_ddl;
    for (TablePtr& table : std::exchange(job.declared, {})) own_ddl.add(std::move(table));
    Catalog catalog{{&project.config.tables, &projects_.given_catalog(), &project.catalog_files}, {&own_ddl}};
    if (!project.is_configured()) catalog.ddl.push_back(&shared_ddl_);
    const Checker checker{catalog, engines_.at(&project), project.config.template_values, request_.analysis};
    if (!job.input.problem.empty()) {
      job.results = checker.refuse(job.input.path, job.input.problem);
      return;
    }
    const Unit unit = std::exchange(job.unit, {});
    job.results = checker.check(unit);
    if (request_.fixing != Request::Fixing::kNone) fix(job, checker, *unit.map->file());
  }

  void fix(Job& job, const Checker& checker, const SourceFile& file) {
    EditedText text(file.text());
    Results fixed = job.results;
    checker.fix(text, file.path(), request_.most_daring, fixed);
    if (request_.fixing == Request::Fixing::kDiff) {
      job.results.diff = text.diff(file.path());
      job.results.fixed = fixed.fixed;
      job.results.errors = std::move(fixed.errors);
      return;
    }
    try {
      if (job.from_stdin) {
        total_.fixed_stdin = file.encode(text.text());
      } else if (fixed.fixed > 0) {
        files_.replace(file.path(), file.encode(file.text()), file.encode(text.text()));
      }
      job.results = std::move(fixed);
    } catch (const std::runtime_error& error) {
      job.results.errors.emplace_back(error.what());
    }
  }

  void gather(Results& results) {
    move_append(total_.findings, results.findings);
    move_append(total_.explained, results.explained);
    total_.unknown_layouts.merge(results.unknown_layouts);
    move_append(total_.errors, results.errors);
    total_.diff += results.diff;
    total_.files += results.files;
    total_.statements += results.statements;
    total_.not_analyzed += results.not_analyzed;
    total_.fixed += results.fixed;
  }

  const Request& request_;
  Files& files_;
  std::istream& standard_input_;
  Projects projects_;
  Workers workers_;
  std::vector<Job> jobs_;
  std::map<const Project*, rules::Engine> engines_;
  Declarations shared_ddl_;
  RunResults total_;
};

}  // namespace

RunResults run(const Request& request, Files& files, std::istream& standard_input) {
  request.selection.validate();
  const auto state = std::make_shared<Run>(request, files, standard_input);
  RunResults results = state->execute();
  results.state = state;
  return results;
}

}  // namespace prunelint
