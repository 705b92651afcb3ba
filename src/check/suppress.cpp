#include <algorithm>
#include <map>

#include "check/policy.h"
#include "data/document.h"
#include "text/suggest.h"

namespace prunelint {
namespace {

class Suppressor {
 public:
  explicit Suppressor(Results& results) : results_(results), hidden_(results.findings.size()) {
    for (size_t index = 0; index < results.findings.size(); ++index) {
      const Finding& finding = results.findings[index];
      by_scope_[{finding.scope.file->path(), finding.scope.span}].push_back(index);
    }
  }

  std::vector<rules::UnusedSuppression> run() {
    std::map<std::string_view, std::pair<SourcePtr, std::vector<Span>>> files;
    for (const Location& scope : results_.scopes) {
      auto& [file, spans] = files[scope.file->path()];
      file = scope.file;
      if (scope.span.end > 0) spans.push_back(scope.span);
    }
    for (const Finding& finding : results_.findings) {
      const SourcePtr& file = finding.primary.location.file;
      if (is_yaml(file->path())) files[file->path()].first = file;
    }
    for (const auto& [path, entry] : files) {
      const auto& [file, scopes] = entry;
      for (const Suppression& comment : suppressions_in(file->text(), SourceMap(file), scopes))
        apply(comment, covered_by(comment, scopes));
    }
    for (const Suppression& stated : results_.stated_suppressions)
      apply(stated, those_where([&stated](const Finding& finding) {
              return stated.model.empty() ? finding.scope.holds(stated.where) : finding.model == stated.model;
            }));
    size_t index = 0;
    std::erase_if(results_.findings, [&](const Finding& /*finding*/) { return hidden_[index++]; });
    return std::move(unused_);
  }

 private:
  std::vector<size_t> those_where(const auto& test) const {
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
    if (is_yaml(path)) {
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
    // What a shared file covers may lie in models that are not being checked.
    const bool is_shared =
        suppression.is_shared || (suppression.model.empty() && is_yaml(suppression.where.file->path()));
    for (const std::string& name :
         suppression.rules.empty() ? std::vector<std::string>{""} : suppression.rules) {
      bool used = false;
      for (const size_t index : covered) {
        if (rules::named(results_.findings[index].rule)->answers_to(name)) used = hidden_[index] = true;
      }
      if (used || is_shared) continue;
      const bool exists = std::ranges::any_of(
          rules::all(), [&name](const rules::Entry& rule) { return rule.answers_to(name); });
      unused_.push_back({suppression.where, name, std::string(exists ? "" : nearest(name, rules::names()))});
    }
  }

  Results& results_;
  std::map<std::pair<std::string_view, Span>, std::vector<size_t>> by_scope_;
  std::vector<bool> hidden_;
  std::vector<rules::UnusedSuppression> unused_;
};

}  // namespace

std::vector<rules::UnusedSuppression> suppress(Results& results) { return Suppressor(results).run(); }

}  // namespace prunelint
