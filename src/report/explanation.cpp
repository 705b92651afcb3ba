#include "report/explanation.h"

#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

Ink ink_of(Verdict verdict) {
  if (verdict <= Verdict::kPruned) return Ink::kGreen;
  return verdict == Verdict::kFull ? Ink::kRed : Ink::kYellow;
}

}  // namespace

void write_read(std::ostream& out, const ExplainedRead& read, const Style& style, std::string_view indent) {
  const auto write_line = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) out << formatted("{}  {}: {}\n", indent, name, printable(text));
  };
  out << formatted("{}{} {}: {}\n", indent, name_of(read.role), printable(read.table),
                   style(ink_of(read.verdict), name_of(read.verdict)));
  const auto& [reason, grade] = *read.evidence;
  write_line("why", grade == Evidence::Grade::kNone ? std::string(reason)
                                                    : formatted("{} ({})", reason, name_of(grade)));
  write_line("layout", read.layout);
  write_line("window", read.window);
}

void write_statement_details(std::ostream& out, const ExplainedStatement& statement, const Style& style) {
  if (!statement.problem.empty()) out << "  not analysed: " << printable(statement.problem) << '\n';
  for (const ExplainedRead& read : statement.reads) write_read(out, read, style, "  ");
}

void write_explanation_text(std::ostream& out, const Results& results, const Style& style) {
  for (const ExplainedStatement& statement : results.explained) {
    out << style(Ink::kBold, formatted("{}: {}", place_of(statement.location), statement.kind));
    out << (statement.model.empty() ? "" : printable(" (" + statement.model + ")")) << '\n';
    write_statement_details(out, statement, style);
  }
  if (results.files == 0) out << "No SQL files were found.\n";
}

}  // namespace prunelint
