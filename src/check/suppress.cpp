#include "check/suppress.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "data/document.h"
#include "text/ascii.h"
#include "text/suggest.h"

namespace prunelint {
namespace {

bool names_rule(std::string_view name, std::string_view rule) {
  return name == rule || name == rules::named(rule)->group;
}

class Suppressor {
 public:
  Suppressor(Results& results, const rules::Engine& engine)
      : results_(results), engine_(engine), hidden_(results.findings.size()) {
    for (size_t index = 0; index < results.findings.size(); ++index) {
      const Finding& finding = results.findings[index];
      by_scope_[{finding.scope.file->path(), finding.scope.span}].push_back(index);
    }
  }

  void run() {
    std::map<std::string_view, std::pair<SourcePtr, std::vector<Span>>> files;
    for (const Location& scope : results_.scopes) {
      auto& [file, spans] = files[scope.file->path()];
      file = scope.file;
      if (scope.span.end > 0) spans.push_back(scope.span);
    }
    std::set<const SourceFile*> seen;
    for (const Finding& finding : results_.findings) {
      const SourcePtr& file = finding.primary.location.file;
      if (is_yaml(file->path()) && seen.insert(file.get()).second) files[file->path()].first = file;
    }
    for (const auto& [path, entry] : files) {
      for (const Suppression& comment : suppressions_in(entry.first))
        apply(comment, covered_by(comment, entry.second));
    }
    for (const Suppression& stated : results_.stated_suppressions)
      apply(stated, those_where([&stated](const Finding& finding) {
              if (!stated.model.empty()) return finding.model == stated.model;
              const Location& scope = finding.scope;
              return scope.file == stated.where.file && scope.span.begin <= stated.where.span.begin &&
                     stated.where.span.end <= scope.span.end;
            }));

    size_t index = 0;
    std::erase_if(results_.findings, [&](const Finding& /*finding*/) { return hidden_[index++]; });
    std::ranges::move(unused_, std::back_inserter(results_.findings));
  }

 private:
  template <typename Test>
  std::vector<size_t> those_where(const Test& test) const {
    std::vector<size_t> indexes;
    for (size_t index = 0; index < results_.findings.size(); ++index) {
      if (test(results_.findings[index])) indexes.push_back(index);
    }
    return indexes;
  }

  std::vector<size_t> covered_by(const Suppression& comment, const std::vector<Span>& scopes) const {
    const std::string& path = comment.where.file->path();
    if (comment.whole_file)
      return those_where([&path](const Finding& finding) {
        return finding.scope.file->path() == path || finding.primary.location.file->path() == path;
      });
    if (is_yaml(comment.where.file->path())) {
      return those_where([&path, lines = covered_lines(comment)](const Finding& finding) {
        const Location& place = finding.primary.location;
        return place.file->path() == path && lines.begin <= place.span.begin && place.span.begin <= lines.end;
      });
    }
    std::vector<size_t> indexes;
    for (const Span scope : covered_scopes(comment, scopes)) {
      if (const auto found = by_scope_.find({path, scope}); found != by_scope_.end())
        indexes.insert(indexes.end(), found->second.begin(), found->second.end());
    }
    return indexes;
  }

  void apply(const Suppression& suppression, const std::vector<size_t>& covered) {
    for (const std::string& name :
         suppression.rules.empty() ? std::vector<std::string>{""} : suppression.rules) {
      bool used = false;
      for (const size_t index : covered) {
        if (name.empty() || names_rule(name, results_.findings[index].rule)) used = hidden_[index] = true;
      }
      // What a shared file covers may lie in models that are not being checked.
      if (!used && !suppression.is_shared && !is_yaml_comment(suppression)) report_unused(suppression, name);
    }
  }

  static bool is_yaml_comment(const Suppression& suppression) {
    return suppression.model.empty() && is_yaml(suppression.where.file->path());
  }

  void report_unused(const Suppression& suppression, const std::string& name) {
    const auto is_meant = [&name](const rules::Entry& rule) {
      return name.empty() || names_rule(name, rule.name);
    };
    const bool exists = std::ranges::any_of(rules::all(), is_meant);
    if (exists && !engine_.may_have_run(name)) return;
    std::string message = name.empty() ? "this suppresses nothing"
                                       : formatted("no finding of `{}` is suppressed here", excerpt(name));
    if (!exists)
      message = formatted("there is no rule `{}` to suppress; the nearest is `{}`", excerpt(name),
                          nearest(name, rules::names()));
    StatementFacts facts{"config"};
    facts.faults.push_back({ConfigFault::Kind::kUnusedSuppression,
                            suppression.where.file->slice(suppression.where.span),
                            std::move(message),
                            "unused",
                            {Safety::kManual, exists ? "remove it" : "correct the name"}});
    const size_t first = unused_.size();
    engine_.check(facts, SourceMap(suppression.where.file), unused_);
    for (size_t index = first; index < unused_.size(); ++index) unused_[index].scope = suppression.where;
  }

  Results& results_;
  const rules::Engine& engine_;
  std::map<std::pair<std::string_view, Span>, std::vector<size_t>> by_scope_;
  std::vector<bool> hidden_;
  std::vector<Finding> unused_;
};

}  // namespace

void suppress(Results& results, const ResolvedConfig& project, const rules::Engine& engine) {
  const auto is_in_yaml = [](const Finding& finding) {
    return is_yaml(finding.primary.location.file->path());
  };
  if (!results.scopes.empty() || !results.stated_suppressions.empty() ||
      std::ranges::any_of(results.findings, is_in_yaml)) {
    Suppressor(results, engine).run();
    results.scopes.clear();
    results.stated_suppressions.clear();
    results.sort();
  }
  for (const Config::PathIgnore& ignore : project.config.per_path_ignores) {
    std::erase_if(results.findings, [&](const Finding& finding) {
      if (std::ranges::none_of(
              ignore.rules, [&finding](const std::string& name) { return names_rule(name, finding.rule); }))
        return false;
      const std::string path = absolute_path(finding.scope.file->path());
      return path.starts_with(project.folder) &&
             ignore.paths.hides(std::string_view(path).substr(project.folder.size()));
    });
  }
}

}  // namespace prunelint
