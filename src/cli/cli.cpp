#include "cli/cli.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <new>

#include "cli/commands.h"
#include "cli/help.h"
#include "commands/export_sql.h"
#include "lsp/server.h"

namespace prunelint {
namespace {

struct Arguments {
  Request request;
  Presentation presentation;
  Gate gate;
  audit::Options audit;
  backfill::Options backfill;
  ExportRequest exporting;
  std::string split;
  std::string now;
  std::string vars;
  std::string colour = "auto";
  std::string fail_on = "warning";
  std::string show;
  std::string rule;
  std::optional<size_t> only;
  bool combined = false;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
};

void add_config_options(CLI::App& command, Arguments& given) {
  Request& request = given.request;
  command
      .add_option("--config", request.config, "Use this configuration instead of the nearest prunelint.toml")
      ->type_name("FILE");
  command
      .add_option("--catalog", request.catalogs,
                  "Read layouts and sizes from this DDL or export (repeatable)")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("--now", given.now, "Take this as the present, such as 2026-03-01T12:00:00Z")
      ->type_name("TIMESTAMP");
}

void add_framework_options(CLI::App& command, Arguments& given) {
  command.add_option("--vars", given.vars, "Values for dbt's or Dataform's vars: a YAML map, or a=1,b=2")
      ->type_name("VARS");
  command.add_option("--target", given.request.frameworks.target, "The name of dbt's target")
      ->type_name("NAME");
}

void add_output_options(CLI::App& command, Arguments& given, const std::vector<std::string>& formats) {
  command.add_option("--format", given.presentation.format, "Output format")->check(CLI::IsMember(formats));
  command.add_option("--color", given.colour, "When to use colour")
      ->check(CLI::IsMember({"auto", "always", "never"}));
  command.add_option("-j,--jobs", given.request.jobs, "Threads to use (default: one for each core)")
      ->type_name("N")
      ->check(count_from(1, 1024));
}

void add_path_option(CLI::App& command, Arguments& given) {
  command
      .add_option("PATH", given.request.paths,
                  "Files, folders, names of models, manifests, compiled graphs and exported schedules, or - "
                  "for standard "
                  "input (default: this folder)")
      ->type_name("PATH");
}

void add_common_options(CLI::App& command, Arguments& given, const std::vector<std::string>& formats) {
  add_path_option(command, given);
  add_output_options(command, given, formats);
  add_config_options(command, given);
  add_framework_options(command, given);
  command.add_option("--stdin-filename", given.request.stdin_name, "The path that standard input stands for")
      ->type_name("PATH");
}

void add_selection_options(CLI::App& command, Arguments& given) {
  Selection& selection = given.request.selection;
  command.add_option("--select", selection.select, "Run only these rules or groups")
      ->type_name("RULE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--ignore", selection.ignore, "Leave out these rules or groups")
      ->type_name("RULE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--strict", selection.strict,
                   "Accept only a bare partition column against a constant, and run every rule");
}

void add_check_options(CLI::App& command, Arguments& given) {
  add_selection_options(command, given);
  command.add_option("--fail-on", given.fail_on, "Exit with 1 from this severity on (default: warning)")
      ->check(CLI::IsMember({"error", "warning", "note"}));
  command.add_flag("--fix", given.fix, "Apply the fixes that cannot change a table's rows");
  command.add_flag("--unsafe-fixes", given.unsafe_fixes,
                   "With --fix or --diff, also those that are right under a stated condition");
  command.add_flag("--diff", given.diff, "Print the fixes as a diff and write nothing");
  CLI::Option* baseline = command
                              .add_option("--baseline", given.gate.baseline,
                                          "Report only the findings that are not in this baseline")
                              ->type_name("FILE");
  command
      .add_option("--write-baseline", given.gate.new_baseline,
                  "Accept the present findings by writing them to this baseline")
      ->type_name("FILE")
      ->excludes(baseline)
      ->excludes("--diff");
  command
      .add_option(
          "--base", given.gate.base,
          "Report only what is new or worse than in this git revision, folder, manifest or compiled graph")
      ->type_name("REV")
      ->excludes("--write-baseline");
  command
      .add_option("--max-unknown", given.gate.max_unknown,
                  "Exit with 1 if more targets than this are unknown or not analysed")
      ->type_name("N")
      ->check(count_from(0));
  command.add_flag("--exit-zero", given.gate.exit_zero, "Exit with 0 in place of 1, but never of 2");
  command.add_option("--history", given.gate.history, "Price and rank the findings by this export of jobs")
      ->type_name("FILE");
  command.add_option("--show", given.show, "Print findings from this severity on; the summary counts all")
      ->check(CLI::IsMember({"error", "warning", "note"}));
  command
      .add_option("--sort", given.presentation.order,
                  "The order of the findings (default: path, or cost with --history)")
      ->check(CLI::IsMember({"path", "cost"}));
  command.add_flag("--statistics", given.presentation.statistics, "Count the findings by rule");
  command.add_flag("-v,--verbose", given.presentation.verbose, "Show every finding in full");
}

void add_probe_options(CLI::App& command, Arguments& given) {
  add_path_option(command, given);
  command.add_option("--only", given.only, "Print only the probe of this number")
      ->type_name("N")
      ->check(count_from(1));
  command.add_flag("--combined", given.combined, "Print one query with a row for each probe")
      ->excludes("--only");
  add_config_options(command, given);
  add_framework_options(command, given);
  add_selection_options(command, given);
}

void add_audit_options(CLI::App& command, Arguments& given) {
  command.add_option("FILE", given.request.paths, "Exports of job history, or - for standard input")
      ->type_name("FILE")
      ->required();
  add_output_options(command, given, {"text", "json", "csv", "html"});
  add_config_options(command, given);
  command.add_option("--project", given.audit.projects, "Point at the files of this folder (repeatable)")
      ->type_name("PATH")
      ->allow_extra_args(false);
  add_framework_options(command, given);
  command
      .add_option("--min-runs", given.audit.min_runs,
                  "How often a job must have run to count as recurring (default: 3)")
      ->type_name("N")
      ->check(count_from(1));
  command.add_option("--split", given.split, "Compare the bytes of a run before this date and from it on")
      ->type_name("DATE");
  command.add_option("--top", given.presentation.top, "The findings that text and html show (default: 50)")
      ->type_name("N")
      ->check(count_from(1));
  command.add_flag("--show-users", given.audit.show_users, "Name the user of each costliest job");
  command.add_flag("--show-literals", given.audit.show_literals,
                   "Keep the literals of the jobs' SQL in causes and fixes");
}

void add_backfill_options(CLI::App& command, Arguments& given) {
  backfill::Options& options = given.backfill;
  command.add_option("--source", options.source, "The partitioned or sharded table that is read")
      ->type_name("TABLE")
      ->required();
  command.add_option("--target", options.target, "The table that is loaded from it")->type_name("TABLE");
  command.add_option("--mode", options.mode, "Which partitions to take (default: incremental)")
      ->check(
          CLI::IsMember(std::vector<std::string>(backfill::kModeNames.begin(), backfill::kModeNames.end())));
  command.add_flag("--detect-changes", options.detect_changes,
                   "For incremental, add those that changed after the target's copy");
  command.add_option("--start", options.start, "For range, the first date")->type_name("DATE");
  command.add_option("--end", options.end, "For range, the last date")->type_name("DATE");
  command.add_option("--count", options.count, "For first and last, how many")
      ->type_name("N")
      ->check(count_from(1));
  add_output_options(command, given, {"text", "json"});
  add_config_options(command, given);
}

void add_export_options(CLI::App& command, ExportRequest& request) {
  command.add_option("KIND", request.kind, "What to export")
      ->required()
      ->check(CLI::IsMember({"tables", "partitions", "jobs", "schedules"}));
  command.add_option("--region", request.region, "The location of the data (default: us)")->type_name("NAME");
  command.add_option("--dataset", request.dataset, "For partitions, the dataset")->type_name("NAME");
  command.add_flag("--sizes", request.sizes, "For tables, add their sizes, which a project has to turn on");
  command.add_option("--days", request.days, "For jobs, how far back to go (default: 30)")
      ->type_name("N")
      ->check(count_from(1, 180));
  command
      .add_option("--min-bytes", request.min_bytes,
                  "For jobs, leave out queries that bill less (default: 1 GiB)")
      ->type_name("SIZE");
}

Micros time_given(std::string_view option, const std::string& text) {
  const std::optional<Micros> time = parse_time(text);
  if (!time)
    throw InputError(
        formatted("{}: `{}` is not a date or a time such as 2026-03-01T12:00:00Z", option, text));
  return *time;
}

void settle(Arguments& given, const Console& console) {
  Request& request = given.request;
  // Windows users write backslashes, and all the rest of the program knows only `/`.
  const auto use_slashes = [](std::string& path) {
    std::ranges::replace(path, static_cast<char>(std::filesystem::path::preferred_separator), '/');
  };
  for (std::vector<std::string>* paths : {&request.paths, &request.catalogs, &given.audit.projects})
    std::ranges::for_each(*paths, use_slashes);
  for (std::string* path :
       {&request.stdin_name, &given.gate.baseline, &given.gate.new_baseline, &given.gate.base})
    use_slashes(*path);
  if (request.config) use_slashes(*request.config);
  if (request.paths.empty()) request.paths = {request.stdin_name == Request().stdin_name ? "." : "-"};
  const auto clock = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  request.analysis.now = given.now.empty() ? clock.count() : time_given("--now", given.now);
  if (!given.split.empty()) given.audit.split = time_given("--split", given.split);
  if (!given.vars.empty()) request.frameworks.vars = parse_vars(given.vars);
  request.frameworks.environment = [](const std::string& name) {
    const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets any
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  };
  request.analysis.strict = request.selection.strict;
  if (given.fix) request.fixing = Request::Fixing::kWrite;
  if (given.diff) request.fixing = Request::Fixing::kDiff;
  if (given.unsafe_fixes) request.most_daring = Safety::kUnsafe;
  given.presentation.fail_on = severity_named(given.fail_on).value_or(Severity::kWarning);
  given.presentation.show = severity_named(given.show);
  given.presentation.colour = given.colour == "always" || (given.colour == "auto" && console.wants_colour);
}

}  // namespace

int run_cli(std::vector<std::string> arguments, const Console& console) {
  Arguments given;
  CLI::App app("Finds BigQuery DML that reads whole tables, duplicates rows or loses them.", "prunelint");
  set_help_style(app);
  app.set_version_flag("-V,--version", "prunelint " PRUNELINT_VERSION, "Print the version");
  app.require_subcommand(0, 1);
  CLI::App& check =
      *app.add_subcommand("check", "Lint SQL files, dbt and Dataform projects, and scheduled queries");
  add_common_options(check, given,
                     {"text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown"});
  add_check_options(check, given);
  CLI::App& loads = *app.add_subcommand(
      "loads", "Say what each load costs, and whether it gives the same table as a full refresh");
  add_common_options(loads, given, {"text", "json"});
  loads.add_flag("-v,--verbose", given.presentation.verbose, "Give each verdict as a sentence");
  loads.add_option("--history", given.gate.history, "Price and rank the loads by this export of jobs")
      ->type_name("FILE");
  CLI::App& probe = *app.add_subcommand(
      "probe", "Print read-only SQL that tests the conditions of fixes and verdicts on your data");
  add_probe_options(probe, given);
  CLI::App& explain =
      *app.add_subcommand("explain", "Show each statement's reads, with their verdicts and windows");
  add_common_options(explain, given, {"text", "json"});
  CLI::App& audit = *app.add_subcommand("audit", "Rank the waste that recurs in exported job history");
  add_audit_options(audit, given);
  CLI::App& graph = *app.add_subcommand("graph", "Draw which table feeds which");
  add_common_options(graph, given, {"text", "json", "mermaid", "dot"});
  CLI::App& backfill = *app.add_subcommand(
      "backfill", "List the partitions that a load must process again, from an export of them");
  add_backfill_options(backfill, given);
  CLI::App& export_sql =
      *app.add_subcommand("export-sql", "Print what to run to export tables, partitions, jobs or schedules");
  add_export_options(export_sql, given.exporting);
  const CLI::App& init = *app.add_subcommand("init", "Write a short prunelint.toml for this folder");
  CLI::App& rule = *app.add_subcommand("rule", "Print a rule's page, or list the rules");
  rule.add_option("NAME", given.rule, "The rule");
  CLI::App& server = *app.add_subcommand("lsp", "Serve an editor by the Language Server Protocol");
  add_config_options(server, given);
  add_framework_options(server, given);
  add_selection_options(server, given);
  server.add_flag("--stdio", "Use standard input and output, as it always does");

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
    settle(given, console);
    if (check) return check_command(given.request, given.presentation, given.gate, console);
    if (init) return init_command(console);
    if (loads) return loads_command(given.request, given.presentation, given.gate.history, console);
    if (explain) return explain_command(given.request, given.presentation, console);
    if (probe) return probe_command(given.request, given.only, given.combined, console);
    if (rule) return rule_command(given.rule, console);
    if (audit) return audit_command(given.request, given.audit, given.presentation, console);
    if (graph) return graph_command(given.request, given.presentation, console);
    if (backfill) return backfill_command(given.request, given.backfill, given.presentation, console);
    if (export_sql) {
      console.out << export_instructions(given.exporting);
      return kExitClean;
    }
    if (server) return lsp::serve(given.request, PRUNELINT_VERSION, console.in, console.out);
    console.err << app.help();
  } catch (const CLI::Success& request_for_help) {
    return app.exit(request_for_help, console.out, console.err);
  } catch (const CLI::ParseError& error) {
    write_error(console, describe_misuse(app, error));
  } catch (const std::bad_alloc&) {
    write_error(console, "out of memory");
  } catch (const std::exception& error) {
    write_error(console, error.what());
  }
  return kExitTrouble;
}

}  // namespace prunelint
