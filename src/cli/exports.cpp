#include "cli/commands.h"
#include "report/audit/formats.h"
#include "report/backfill.h"
#include "workspace/configs.h"
#include "workspace/disk.h"

namespace prunelint {

int audit_command(const Request& request, audit::Options options, const Presentation& presentation,
                  const Console& console) {
  const std::string_view clear_line = console.shows_progress ? "\r\x1b[K" : "";
  options.warn = [&](const std::string& message) {
    console.err << clear_line;
    write_warning(console, message);
  };
  if (console.shows_progress) {
    options.progress = [&](size_t jobs, size_t bytes) {
      console.err << formatted("{}Read {} in {}", clear_line, counted(jobs, "job"),
                               describe_bytes(static_cast<int64_t>(bytes)))
                  << std::flush;
    };
  }
  DiskFiles files;
  const audit::Report report = audit::run_audit(request, options, files, console.in);
  console.err << clear_line;
  if (presentation.format == "text")
    audit::write_text(console.out, report, {presentation.colour}, presentation.top);
  if (presentation.format == "html") audit::write_html(console.out, report, presentation.top);
  if (presentation.format == "json") audit::write_json(console.out, report);
  if (presentation.format == "csv") audit::write_csv(console.out, report);
  return kExitClean;
}

int backfill_command(const Request& request, const backfill::Options& options,
                     const Presentation& presentation, const Console& console) {
  DiskFiles files;
  Configs configs(files, request.config, request.catalogs);
  const ResolvedConfig& project = configs.above(absolute_path("."));
  for (const std::string& warning : configs.warnings()) write_warning(console, warning);
  const backfill::Plan plan =
      backfill::plan_backfill(options, configs.catalog_for(project), project.config.pricing);
  if (presentation.format == "text") {
    backfill::write_text(console.out, plan, {presentation.colour});
  } else {
    backfill::write_json(console.out, plan);
    for (const std::string& warning : plan.warnings) write_warning(console, warning);
  }
  return kExitClean;
}

}  // namespace prunelint
