// What each command does once its arguments are read.
#pragma once

#include <optional>
#include <string>

#include "cli/cli.h"
#include "commands/audit/audit.h"
#include "commands/backfill/plan.h"
#include "workspace/run.h"

namespace prunelint {

inline constexpr int kExitClean = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitTrouble = 2;

struct Presentation {
  std::string format = "text";
  Severity fail_on = Severity::kWarning;
  bool colour = false;
  bool verbose = false;
  bool statistics = false;
  std::string order;
  std::optional<Severity> show;
  size_t top = 50;
};

// What decides the exit status, beside `fail_on`.
struct Gate {
  std::string baseline;
  std::string new_baseline;
  std::string base;
  std::string history;
  std::optional<size_t> max_unknown;
  bool exit_zero = false;
};

// These throw InputError.
int check_command(Request request, const Presentation& presentation, const Gate& gate,
                  const Console& console);
int explain_command(Request request, const Presentation& presentation, const Console& console);
int loads_command(Request request, const Presentation& presentation, const std::string& history,
                  const Console& console);
int graph_command(Request request, const Presentation& presentation, const Console& console);
int probe_command(Request request, std::optional<size_t> only, bool combined, const Console& console);
int init_command(const Console& console);
int rule_command(const std::string& name, const Console& console);

void write_error(const Console& console, std::string_view message);
void write_warning(const Console& console, std::string_view message);

// The commands that work on what was exported from BigQuery. They throw InputError.
int audit_command(const Request& request, audit::Options options, const Presentation& presentation,
                  const Console& console);

int backfill_command(const Request& request, const backfill::Options& options,
                     const Presentation& presentation, const Console& console);

}  // namespace prunelint
