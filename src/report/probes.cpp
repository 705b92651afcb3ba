// Prints the probes of a run as SQL that can be run as it stands, with all else in comments.
#include <algorithm>
#include "report/formats.h"
#include "report/loads.h"
#include "text/format.h"

namespace prunelint {
namespace {

void write_comment(std::ostream& out, std::string_view text) {
  std::string line = printable(one_line(text));
  // dbt renders comments too.
  std::ranges::replace(line, '{', '(');
  std::ranges::replace(line, '}', ')');
  out << "-- " << line << '\n';
}

void write_sql(std::ostream& out, std::string_view sql) {
  for (std::string_view rest = sql; !rest.empty();) {
    const size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    std::string text(line.substr(0, line.find_last_not_of(" \t\r") + 1));
    std::ranges::replace(text, '\t', ' ');
    out << printable(text) << (rest.empty() ? "" : "\n");
  }
}

}  // namespace

std::vector<ListedProbe> list_probes(const Results& results) {
  std::vector<ListedProbe> probes;
  for (const Finding& finding : results.findings) {
    if (!finding.probe && (!finding.fix || finding.fix->safety != Safety::kUnsafe)) continue;
    const bool is_own_table = !finding.model.empty() && finding.table.find('{') != std::string::npos &&
                              finding.role == Role::kTarget;
    probes.push_back(
        {formatted("{}: {}{}{}", place_of(finding.primary.location), finding.rule,
                   finding.table.empty() ? "" : " on ", is_own_table ? finding.model : finding.table),
         finding.probe ? &*finding.probe : nullptr, finding.fix ? finding.fix->condition : ""});
  }
  for (const ExplainedStatement& statement : results.explained) {
    for (const Probe& probe : statement.load ? std::span(statement.load->probes) : std::span<Probe>()) {
      const auto asks_it = [&probe](const ListedProbe& each) {
        return each.probe != nullptr && each.probe->question == probe.question;
      };
      if (std::ranges::none_of(probes, asks_it))
        probes.push_back(
            {formatted("{}: the load of {}", place_of(statement.scope), known_part_of(statement.load->table)),
             &probe});
    }
  }
  return probes;
}

void write_probe(std::ostream& out, const ListedProbe& listed, size_t number) {
  write_comment(out, formatted("{}. {}", number, listed.heading));
  if (listed.probe == nullptr) {
    write_comment(out, formatted("No query can test this fix. It is right if {}.", listed.condition));
    return;
  }
  write_comment(out, listed.probe->question);
  const Runnable& script = listed.probe->script;
  if (script.sql.empty()) {
    write_comment(out, formatted("There is no query for this, because {}.", script.obstacle));
    return;
  }
  for (const std::string& line : listed.probe->reading) write_comment(out, line);
  if (script.is_template)
    write_comment(out, formatted("Run it with `dbt show --limit -1 --inline \"$(prunelint probe --only {} "
                                 "PATH)\"`, with the same PATH as now.",
                                 number));
  write_sql(out, script.sql);
  out << (script.is_template ? "\n" : ";\n");
}

void write_combined_probes(std::ostream& out, const std::vector<ListedProbe>& probes) {
  std::vector<size_t> numbers;
  bool is_template = false;
  for (size_t number = 1; number <= probes.size(); ++number) {
    const ListedProbe& listed = probes[number - 1];
    if (listed.probe == nullptr || listed.probe->script.sql.empty()) continue;
    const std::string& sql = listed.probe->script.sql;
    if (sql.find(";\n") != std::string::npos) {
      write_comment(
          out, formatted("{}. {}: it is a script, which `--only {}` prints", number, listed.heading, number));
      continue;
    }
    write_comment(out, formatted("{}. {}", number, listed.heading));
    numbers.push_back(number);
    is_template = is_template || listed.probe->script.is_template;
  }
  if (numbers.empty()) return;
  write_comment(out, "`prunelint probe --only N` says how to read each answer.");
  if (is_template)
    write_comment(out, "Run it with `dbt show --limit -1 --inline \"$(prunelint probe --combined PATH)\"`.");
  for (const size_t number : numbers) {
    std::string question = one_line(probes[number - 1].probe->question);
    std::erase_if(question,
                  [](char c) { return std::string_view("`'\\{}").find(c) != std::string_view::npos; });
    out << formatted(
        "{}SELECT {} AS probe, '{}' AS question, TO_JSON_STRING(ARRAY(SELECT AS STRUCT * FROM (\n",
        number == numbers[0] ? "" : "UNION ALL\n", number, printable(question));
    write_sql(out, probes[number - 1].probe->script.sql);
    out << "\n))) AS answer\n";
  }
  out << (is_template ? "ORDER BY probe\n" : "ORDER BY probe;\n");
}

}  // namespace prunelint
