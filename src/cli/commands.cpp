#include "cli/commands.h"

#include <algorithm>
#include <cstdlib>

#include "check/baseline.h"
#include "commands/audit/kinds.h"
#include "report/formats.h"
#include "report/graph.h"
#include "report/loads.h"
#include "text/ascii.h"
#include "text/suggest.h"
#include "text/unicode.h"
#include "workspace/base_run.h"
#include "workspace/configs.h"
#include "workspace/disk.h"
#include "workspace/starter.h"

namespace prunelint {
namespace {

int finish(const Results& results, bool fails, const Console& console) {
  for (const std::string& warning : results.warnings) write_warning(console, warning);
  for (const std::string& error : results.errors) write_error(console, error);
  int status = fails ? kExitFindings : kExitClean;
  if (!results.errors.empty()) status = kExitTrouble;
  if (console.leave != nullptr) console.leave(status);
  return status;
}

// No rule is run, since no finding is shown.
RunResults explained(Request request, const Console& console) {
  DiskFiles files;
  request.analysis.explain = true;
  request.selection.ignore.assign(rules::groups().begin(), rules::groups().end());
  return run(request, files, console.in);
}

std::shared_ptr<const MeasuredLoads> measured_in(const std::string& history, const Request& request,
                                                 const Console& console) {
  if (history.empty()) return nullptr;
  DiskFiles files;
  const audit::Options options{
      .warn = [&console](const std::string& message) { write_warning(console, message); }};
  return std::make_shared<MeasuredLoads>(audit::measure_loads(request, options, files, history));
}

RunResults run_with_progress(Request request, const std::string& base, Files& files, const Console& console) {
  // A run over fewer files has ended before anyone could read its progress.
  constexpr size_t kManyFiles = 300;
  constexpr size_t kStep = 25;
  constexpr std::string_view kClearLine = "\r\x1b[K";
  size_t calls = 0;
  if (console.shows_progress) {
    request.progress = [&](size_t done, size_t count) {
      if (count >= kManyFiles && calls++ % kStep == 0)
        console.err << formatted("{}Checking {} of {}", kClearLine, done, count) << std::flush;
    };
  }
  RunResults results = base.empty() || request.fixing == Request::Fixing::kDiff
                           ? run(request, files, console.in)
                           : run_against(base, request, files);
  if (calls > 0) console.err << kClearLine;
  return results;
}

// Paths that a shell could misread, or a long list of them, are left for the user to add.
std::string paths_to_repeat(const Request& request) {
  const std::string paths = joined(request.paths, " ");
  const auto is_plain = [](const std::string& path) {
    return std::ranges::all_of(path,
                               [](char c) { return is_word_char(c) || c == '/' || c == '.' || c == '-'; });
  };
  if (paths == ".") return {};
  return request.paths.size() <= 3 && std::ranges::all_of(request.paths, is_plain) ? paths + " " : "PATH ";
}

std::string gitlab_folder() {
  const char* folder = std::getenv("CI_PROJECT_DIR");  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return absolute_path(folder != nullptr ? folder : ".");
}

void write_report(std::ostream& out, const Results& results, const Presentation& presentation,
                  const Request& request, const Console& console) {
  const std::string& format = presentation.format;
  if (format == "text" || format == "concise") {
    if (results.files == 0 && !results.errors.empty()) return;
    if (presentation.statistics) {
      write_statistics(out, results, {presentation.colour});
    } else if (format == "text") {
      write_findings_text(out, results, {presentation.colour},
                          {presentation.verbose,
                           presentation.show == Severity::kNote || presentation.fail_on == Severity::kNote,
                           paths_to_repeat(request)});
    } else {
      write_findings_concise(out, results);
    }
    return;
  }
  if (format == "json") write_findings_json(out, results, presentation.statistics);
  if (format == "sarif") write_sarif(out, results, PRUNELINT_VERSION);
  if (format == "github") write_github(out, results);
  if (format == "gitlab") write_gitlab(out, results, gitlab_folder());
  if (format == "junit") write_junit(out, results);
  if (format == "markdown") write_markdown(out, results);
  if (format != "markdown" && format != "json" && !presentation.statistics)
    console.err << changes_line(results);
  // These formats have no place for either.
  if (results.files == 0 && results.errors.empty()) {
    console.err << summary_line(results, {}) << '\n';
  } else if (presentation.statistics && format != "json") {
    write_statistics(console.err, results, {});
  }
}

void write_gone_entries(const Results& results, const Console& console) {
  if (results.gone.empty()) return;
  console.err << "These entries of the baseline are gone; --write-baseline drops them:\n";
  for (const GoneEntry& entry : results.gone)
    console.err << printable(formatted("  - {}: {}{}{} ({})", entry.path, entry.rule,
                                       entry.table.empty() ? "" : " on ", entry.table, entry.count))
                << '\n';
}

// The other formats have a place for them.
void write_loosened(const Results& results, const Presentation& presentation, const Console& console) {
  if (presentation.format == "json" || presentation.format == "markdown" ||
      (presentation.format == "text" && !presentation.statistics))
    return;
  for (const auto& [place, words] : results.loosened)
    write_warning(console, formatted("{}: this change {}", place, words));
}

bool has_too_many_unknown(const Results& results, const Gate& gate, const Console& console) {
  if (!gate.max_unknown || results.unknown_targets.size() <= *gate.max_unknown) return false;
  console.err << formatted("{} unknown or not analysed, and --max-unknown is {}:\n",
                           counted(results.unknown_targets.size(), "target"), *gate.max_unknown);
  for (const auto& [place, reason] : results.unknown_targets)
    console.err << printable(formatted("  {}: {}", place_of(place), one_line(reason))) << '\n';
  return true;
}

}  // namespace

void write_error(const Console& console, std::string_view message) {
  console.err << "prunelint: error: " << printable(message) << '\n';
}

void write_warning(const Console& console, std::string_view message) {
  console.err << "prunelint: warning: " << printable(message) << '\n';
}

int check_command(Request request, const Presentation& presentation, const Gate& gate,
                  const Console& console) {
  DiskFiles files;
  std::optional<Baseline> baseline;
  if (!gate.baseline.empty() || !gate.new_baseline.empty())
    baseline.emplace(files, gate.baseline + gate.new_baseline, gate.baseline.empty());
  request.selection.history = measured_in(gate.history, request, console);
  RunResults results = run_with_progress(request, gate.base, files, console);
  if (!baseline && !results.configured_baseline.empty())
    baseline.emplace(files, results.configured_baseline, false);
  if (!gate.new_baseline.empty() && results.errors.empty()) {
    files.write(gate.new_baseline, baseline->rewritten(results, request.selection));
    console.err << summary_line(results, {}) << '\n'
                << changes_line(results) << "Wrote " << printable(gate.new_baseline) << ".\n";
  }
  if (!gate.new_baseline.empty()) return finish(results, false, console);
  if (request.fixing == Request::Fixing::kDiff) {
    console.out << results.diff;
    console.err << "Would fix " << counted(results.fixed, "finding") << ".\n";
    return finish(results, !results.diff.empty() && !gate.exit_zero, console);
  }
  if (baseline) baseline->apply(results, request.selection);
  // The findings that the base has are not gone.
  if (!gate.base.empty()) results.gone.clear();
  // JUnit has one suite for each file.
  const bool by_cost = presentation.order == "cost" || (presentation.order.empty() && !gate.history.empty());
  if (by_cost && presentation.format != "junit") results.sort_by_cost();
  results.show_from(presentation.show.value_or(Severity::kNote));
  // Fixed standard input goes to standard output, which leaves standard error for the report.
  if (results.fixed_stdin) console.out << *results.fixed_stdin;
  write_report(results.fixed_stdin ? console.err : console.out, results, presentation, request, console);
  write_gone_entries(results, console);
  write_loosened(results, presentation, console);
  const auto fails = [&presentation](const Finding* finding) {
    return finding->severity >= presentation.fail_on;
  };
  const bool has_failed =
      has_too_many_unknown(results, gate, console) || std::ranges::any_of(results.all(), fails);
  return finish(results, has_failed && !gate.exit_zero, console);
}

int init_command(const Console& console) {
  DiskFiles files;
  const std::string path(kConfigFileName);
  if (files.exists(path)) throw InputError(path + ": it is there already, and was left as it is");
  const Starter starter = starter_config(files);
  files.write(path, starter.config);
  console.out
      << formatted("Found {}, and wrote {}.\n", starter.found, path)
      << "Next:\n"
         "  1. `prunelint check` shows the findings, and what to do first.\n"
         "  2. `prunelint export-sql tables` prints the query for layouts; list its result under `catalog`.\n"
         "  3. `prunelint check --base main...` fails only on what a change makes worse.\n";
  return kExitClean;
}

int explain_command(Request request, const Presentation& presentation, const Console& console) {
  const RunResults results = explained(std::move(request), console);
  if (presentation.format == "json") {
    write_explanation_json(console.out, results);
  } else if (results.files > 0 || results.errors.empty()) {
    write_explanation_text(console.out, results, {presentation.colour});
  }
  return finish(results, false, console);
}

int loads_command(Request request, const Presentation& presentation, const std::string& history,
                  const Console& console) {
  const std::shared_ptr<const MeasuredLoads> measured = measured_in(history, request, console);
  RunResults results = explained(std::move(request), console);
  const std::vector<ListedLoad> loads = rank_loads(results, measured.get());
  if (presentation.format == "json") {
    write_loads_json(console.out, loads, results);
  } else if (results.files > 0 || results.errors.empty()) {
    write_loads_text(console.out, loads, results, {presentation.colour}, presentation.verbose);
  }
  return finish(results, false, console);
}

int probe_command(Request request, std::optional<size_t> only, bool combined, const Console& console) {
  DiskFiles files;
  request.selection.probes = true;
  // A whole project has too many verdicts to ask about.
  request.analysis.explain = std::ranges::none_of(
      request.paths, [&files](const std::string& path) { return files.is_folder(path); });
  const RunResults results = run(request, files, console.in);
  const std::vector<ListedProbe> probed = list_probes(results);
  if (only > probed.size())
    throw InputError(formatted("--only {}: these files have {}", *only, counted(probed.size(), "probe")));
  if (combined) write_combined_probes(console.out, probed);
  for (size_t number = only.value_or(1); !combined && number <= only.value_or(probed.size()); ++number) {
    if (number > only.value_or(1)) console.out << '\n';
    write_probe(console.out, probed[number - 1], number);
  }
  if (probed.empty() && results.errors.empty())
    console.err << (results.files == 0
                        ? summary_line(results, {})
                        : "No fix or verdict here rests on a condition that a query could test.")
                << '\n';
  return finish(results, false, console);
}

int graph_command(Request request, const Presentation& presentation, const Console& console) {
  const RunResults results = explained(std::move(request), console);
  const graph::Graph graph = graph::graph_of(results);
  if (presentation.format == "json") graph::write_json(console.out, graph);
  if (presentation.format == "mermaid") graph::write_mermaid(console.out, graph);
  if (presentation.format == "dot") graph::write_dot(console.out, graph);
  if (presentation.format == "text" && results.files > 0)
    graph::write_text(console.out, graph, {presentation.colour});
  if (results.files == 0 && results.errors.empty()) console.err << summary_line(results, {}) << '\n';
  return finish(results, false, console);
}

int rule_command(const std::string& name, const Console& console) {
  if (name.empty()) {
    for (const rules::Entry& rule : rules::all()) {
      console.out << formatted("{:<29}{:<9}{}\n", rule.name, name_of(rule.usual_severity), rule.summary());
    }
    return kExitClean;
  }
  if (const std::string_view page = audit::page_of_waste(name); !page.empty()) {
    console.out << page;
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
