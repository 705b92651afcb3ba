#include <algorithm>
#include <cmath>

#include "lint/words.h"
#include "report/formats.h"
#include "text/format.h"

namespace prunelint {
namespace {

Ink ink_of(Verdict verdict) {
  if (verdict <= Verdict::kPruned) return Ink::kGreen;
  return verdict == Verdict::kFull ? Ink::kRed : Ink::kYellow;
}

// The table's history from left to right, with the partitions that are covered filled in.
std::string strip_of(const std::optional<Coverage>& coverage, long long partitions) {
  constexpr double kCells = 30;
  if (!coverage || partitions <= 0) return {};
  const double first = std::min(std::floor(coverage->from * kCells), kCells - 1);
  const double last = coverage->count == 0 ? first : std::max(std::ceil(coverage->to * kCells), first + 1);
  std::string strip;
  for (int cell = 0; cell < kCells; ++cell) strip += cell >= first && cell < last ? "█" : "░";
  return formatted("{} {} of {}", strip, coverage->count, counted(partitions, "partition"));
}

}  // namespace

void write_read(std::ostream& out, const ExplainedRead& read, const Style& style, std::string_view indent) {
  const auto write_line = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) out << formatted("{}  {}: {}\n", indent, name, printable(text));
  };
  out << formatted("{}{} {}: {}\n", indent, name_of(read.role), printable(read.table),
                   style(ink_of(read.verdict), name_of(read.verdict)));
  const auto& [reason, grade, topic] = *read.evidence;
  write_line("why", grade == Evidence::Grade::kNone ? std::string(reason)
                                                    : formatted("{} ({})", reason, name_of(grade)));
  write_line("layout", read.layout);
  write_line("window", read.window);
  if (!read.cost) return;
  const ReadCost& cost = *read.cost;
  write_line("reads", strip_of(cost.read, cost.partitions));
  write_line("needs", strip_of(cost.needed, cost.partitions));
  write_line("bills",
             describe_price(cost.bytes, cost.pricing) + (cost.may_be_free ? "; it may be free" : ""));
  write_line("range", describe_range(cost));
  if (const std::optional<int64_t>& after = cost.likely_after_fix)
    write_line("after the fix", describe_price({0, *after, *after}, cost.pricing));
}

void write_statement_details(std::ostream& out, const ExplainedStatement& statement, const Style& style) {
  if (!statement.problem.empty()) out << "  not analysed: " << printable(statement.problem) << '\n';
  if (!statement.key.empty())
    out << printable(formatted("  key: {}; {}", joined(statement.key, ", "),
                               statement.grain.empty()
                                   ? "the source's grain is not known"
                                   : "the source has one row for each " + joined(statement.grain, ", ")))
        << '\n';
  for (const ExplainedRead& read : statement.reads) write_read(out, read, style, "  ");
  if (statement.bytes && (statement.reads.size() > 1 || !statement.reads[0].cost))
    out << "  in all: " << describe_price(*statement.bytes, statement.pricing) << '\n';
}

void write_explanation_text(std::ostream& out, const Results& results, const Style& style) {
  for (const ExplainedStatement& statement : results.explained) {
    out << style(Ink::kBold, formatted("{}: {}", place_of(statement.location), statement.verb));
    out << (statement.model.empty() ? "" : printable(" (" + statement.model + ")"));
    out << (statement.procedure.empty() ? "" : printable(" in " + statement.procedure)) << '\n';
    if (statement.schedule)
      out << "  scheduled query: " << printable(describe_schedule(*statement.schedule)) << '\n';
    write_statement_details(out, statement, style);
  }
  if (results.files == 0) out << "No SQL files were found.\n";
}

}  // namespace prunelint
