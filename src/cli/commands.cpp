#include "cli/commands.h"

#include <algorithm>

#include "report/json.h"
#include "report/text.h"
#include "text/suggest.h"
#include "text/unicode.h"
#include "workspace/disk.h"

namespace prunelint {
namespace {

int finish(const Results& results, bool fails, const Console& console) {
  for (const std::string& error : results.errors) write_error(console, error);
  int status = fails ? kExitFindings : kExitClean;
  if (!results.errors.empty()) status = kExitTrouble;
  if (console.leave != nullptr) console.leave(status);
  return status;
}

}  // namespace

void write_error(const Console& console, std::string_view message) {
  console.err << "prunelint: error: " << printable(message) << '\n';
}

int check_command(const Request& request, const Presentation& presentation, const Console& console) {
  DiskFiles files;
  const RunResults results = run(request, files, console.in);
  if (request.fixing == Request::Fixing::kDiff) {
    console.out << results.diff;
    console.err << "Would fix " << counted(static_cast<long long>(results.fixed), "finding") << ".\n";
    return finish(results, !results.diff.empty(), console);
  }
  // Fixed standard input goes to standard output, which leaves standard error for the report.
  if (results.fixed_stdin) console.out << *results.fixed_stdin;
  std::ostream& report = results.fixed_stdin ? console.err : console.out;
  if (presentation.format == "json") {
    write_findings_json(report, results);
  } else if (results.files > 0 || results.errors.empty()) {
    write_findings_text(report, results, {presentation.colour}, presentation.verbose);
  }
  const auto fails = [&presentation](const Finding& finding) {
    return finding.severity >= presentation.fail_on;
  };
  return finish(results, std::ranges::any_of(results.findings, fails), console);
}

int explain_command(Request request, const Presentation& presentation, const Console& console) {
  DiskFiles files;
  request.analysis.explain = true;
  const RunResults results = run(request, files, console.in);
  if (presentation.format == "json") {
    write_explanation_json(console.out, results);
  } else if (results.files > 0 || results.errors.empty()) {
    write_explanation_text(console.out, results, {presentation.colour});
  }
  return finish(results, false, console);
}

int rule_command(const std::string& name, const Console& console) {
  if (name.empty()) {
    for (const rules::Entry& rule : rules::all()) {
      console.out << formatted("{:<29}{:<9}{}\n", rule.name, name_of(rule.usual_severity), rule.summary());
    }
    return kExitClean;
  }
  const rules::Entry* rule = rules::named(name);
  if (rule == nullptr)
    throw InputError(
        formatted("unknown rule `{}`; the nearest is `{}`", name, nearest(name, rules::names())));
  console.out << rule->page();
  return kExitClean;
}

}  // namespace prunelint
