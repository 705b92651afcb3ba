#include "report/loads.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "lint/words.h"
#include "report/json_values.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr std::array<std::string_view, 6> kScenarioHeads = {"NEXT", "RETRY",   "MISSED",
                                                            "LATE", "CHANGED", "DELETED"};
constexpr std::array<std::string_view, 4> kGlances = {"yes", "if", "?", "no"};
constexpr std::array kLikenessInks = {Ink::kGreen, Ink::kYellow, Ink::kBlue, Ink::kRed};

std::string read_words(const ExplainedLoad& load) {
  const std::string batch = load.batch.empty() ? "unknown" : load.batch;
  return load.target_read == Verdict::kFull && load.mode != WriteMode::kRebuild
             ? batch + ", and all of the target"
             : batch;
}

std::string label_of(const ListedLoad& listed) {
  if (!listed.statement->model.empty() && listed.load.is_models_own) return listed.statement->model;
  const std::string_view table = known_part_of(listed.load.table);
  // `{{ table }}` says less than the file does.
  return std::string(table.starts_with('{') ? listed.statement->scope.file->path() : table);
}

std::string padded(const std::string& text, size_t width) {
  const size_t length = std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
  return text + std::string(width + 2 - std::min(length, width), ' ');
}

bool saves(const Bill& bill) { return describe_dollars(bill.after_remedy) != describe_dollars(bill.likely); }

// The cells before the verdicts, and those behind them.
struct LoadRow {
  std::vector<std::string> leading;
  std::vector<std::string> trailing;
};

constexpr size_t kWidestCell = 44;

LoadRow row_for(const ListedLoad& each, bool is_priced) {
  const std::string writes = printable(excerpt(write_words(each.load), kWidestCell - 12));
  if (!is_priced) return {{printable(label_of(each))}, {writes, printable(read_words(each.load))}};
  const std::optional<Bill>& bill = each.bill;
  if (!bill) return {{printable(label_of(each)), "?", ""}, {writes, ""}};
  return {{printable(label_of(each)), describe_dollars(bill->likely) + (bill->is_partial ? "+" : ""),
           saves(*bill) ? describe_dollars(bill->after_remedy) : (bill->remedy.empty() ? "" : "?")},
          {writes, printable(bill->remedy)}};
}

void write_load_table(std::ostream& out, const std::vector<ListedLoad>& loads, const Style& style) {
  const bool is_priced = loads[0].bill.has_value();
  std::vector<LoadRow> rows = {is_priced ? LoadRow{{"LOAD", "A MONTH", "AFTER"}, {"WRITES", "REMEDY"}}
                                         : LoadRow{{"LOAD"}, {"WRITES", "A RUN READS"}}};
  for (const ListedLoad& each : loads) rows.push_back(row_for(each, is_priced));
  std::vector<size_t> widths(rows[0].leading.size());
  size_t writes_width = 0;
  for (const LoadRow& row : rows) {
    for (size_t cell = 0; cell < widths.size(); ++cell)
      widths[cell] = std::max(widths[cell], std::min(row.leading[cell].size(), kWidestCell));
    writes_width = std::max(writes_width, row.trailing[0].size());
  }
  for (size_t place = 0; place < rows.size(); ++place) {
    std::string line;
    for (size_t cell = 0; cell < widths.size(); ++cell)
      line += padded(rows[place].leading[cell], widths[cell]);
    for (size_t scenario = 0; scenario < kScenarioHeads.size(); ++scenario) {
      const size_t width = kScenarioHeads[scenario].size();
      if (place == 0) {
        line += padded(std::string(kScenarioHeads[scenario]), width);
        continue;
      }
      const auto likeness = static_cast<size_t>(loads[place - 1].load.scenarios[scenario].likeness);
      line += style(kLikenessInks[likeness], padded(std::string(kGlances[likeness]), width));
    }
    line += padded(rows[place].trailing[0], writes_width) + rows[place].trailing[1];
    line.erase(line.find_last_not_of(' ') + 1);
    out << (place == 0 ? style(Ink::kBold, line) : line) << '\n';
  }
  out << "\nDoes the table equal a full refresh after that event? `if` stands for a condition, and `?` for "
         "not known.\n`prunelint loads NAME` gives the reasons.\n";
}

void write_bill(std::ostream& out, const Bill& bill) {
  out << formatted("  bills: {} {} a month{}", bill.is_measured ? "by the history," : "about",
                   describe_dollars(bill.likely),
                   bill.is_partial ? ", and more for a table of unknown size" : "");
  if (describe_dollars(bill.low) != describe_dollars(bill.high))
    out << formatted(" ({} to {})", describe_dollars(bill.low), describe_dollars(bill.high));
  out << '\n';
  if (!bill.remedy.empty())
    out << printable(formatted(
               "  remedy: {}{}", bill.remedy,
               saves(bill) ? formatted(", which leaves about {} a month", describe_dollars(bill.after_remedy))
                           : ""))
        << '\n';
  if (bill.lacks != ReadCost::Lack::kNothing) out << "  to narrow it: " << describe(bill.lacks) << '\n';
}

void write_totals(std::ostream& out, const std::vector<ListedLoad>& loads) {
  Bill total;
  size_t priced = 0;
  for (const ListedLoad& each : loads) {
    if (each.bill) total += *each.bill;
    priced += each.bill ? 1 : 0;
  }
  out << formatted("\nIn all: about {} a month now, and {} after the remedies{}.\n",
                   describe_dollars(total.likely), describe_dollars(total.after_remedy),
                   priced < loads.size() ? formatted("; {} of {} have no price", loads.size() - priced,
                                                     counted(loads.size(), "load"))
                                         : "");
  if (total.is_partial) out << "A figure with `+` leaves out a table of unknown size.\n";
  if (total.lacks != ReadCost::Lack::kNothing)
    out << "This would narrow the figures most: " << describe(total.lacks) << ".\n";
}

Json to_json(const std::optional<Bill>& bill) {
  if (!bill) return nullptr;
  return {{"likely", bill->likely},
          {"low", bill->low},
          {"high", bill->high},
          {"after_remedy", bill->after_remedy},
          {"remedy", text_or_null(bill->remedy)},
          {"measured", bill->is_measured},
          {"partial", bill->is_partial}};
}

Json to_json(const ScenarioVerdict& verdict) {
  Json conditions = Json::array();
  for (const Condition& condition : verdict.conditions) {
    Json columns = Json::array();
    for (const TimeColumn& column : condition.columns) columns.push_back(valid_utf8(column.name));
    conditions.push_back({{"kind", Condition::kNames[static_cast<size_t>(condition.kind)]},
                          {"text", valid_utf8(condition.words)},
                          {"seconds", condition.length > 0 ? Json(condition.length / kSecond) : Json()},
                          {"columns", std::move(columns)}});
  }
  return {{"verdict", kLikenessNames[static_cast<size_t>(verdict.likeness)]},
          {"reason", valid_utf8(verdict.reason)},
          {"conditions", std::move(conditions)}};
}

Json to_json(const ListedLoad& listed) {
  const ExplainedLoad& load = listed.load;
  const Location& place = listed.statement->location.file == listed.statement->scope.file
                              ? listed.statement->location
                              : listed.statement->scope;
  const auto texts = [](const std::vector<std::string>& names) {
    Json list = Json::array();
    for (const std::string& name : names) list.push_back(valid_utf8(name));
    return list;
  };
  Json scenarios = Json::object();
  for (size_t each = 0; each < kScenarioNames.size(); ++each)
    scenarios[kScenarioNames[each]] = to_json(load.scenarios[each]);
  return {{"path", valid_utf8(place.file->path())},
          {"line", place.file->position(place.span.begin).line},
          {"model", text_or_null(listed.statement->model)},
          {"table", valid_utf8(load.table)},
          {"write", name_of(load.mode)},
          {"key", texts(load.unit)},
          {"batch", text_or_null(load.batch)},
          {"inputs", texts(load.inputs)},
          {"target_read", name_of(load.target_read)},
          {"keeps_history", load.keeps_history},
          {"usd_per_month", to_json(listed.bill)},
          {"scenarios", std::move(scenarios)}};
}

}  // namespace

std::string_view known_part_of(std::string_view table) {
  const std::string_view name = last_part(table);
  return table.substr(0, table.size() - name.size()).find('{') != std::string_view::npos ? name : table;
}

void write_load_details(std::ostream& out, const ExplainedLoad& load, const Style& style) {
  out << printable(formatted("  writes: {}", write_words(load))) << '\n'
      << printable(formatted("  a run reads: {}", read_words(load))) << '\n';
  const auto is_alike = [&load](const ScenarioVerdict& verdict) {
    return verdict.reason == load.scenarios[0].reason;
  };
  const bool is_one_answer = std::ranges::all_of(load.scenarios, is_alike);
  for (size_t each = 0; each < (is_one_answer ? 1 : load.scenarios.size()); ++each) {
    const auto likeness = static_cast<size_t>(load.scenarios[each].likeness);
    out << formatted("  {:<13}", is_one_answer ? "all scenarios" : kScenarioLabels[each]) << ' '
        << style(kLikenessInks[likeness], formatted("{:<12}", kLikenessNames[likeness]))
        << printable(load.scenarios[each].reason) << '\n';
  }
}

void write_loads_text(std::ostream& out, const std::vector<ListedLoad>& loads, const Results& results,
                      const Style& style, bool in_full) {
  if (loads.empty())
    out << (results.files == 0 ? "No SQL files were found.\n" : "Nothing here loads a table.\n");
  if (loads.size() > 1 && !in_full) write_load_table(out, loads, style);
  for (const ListedLoad& each :
       loads.size() == 1 || in_full ? std::span(loads) : std::span<const ListedLoad>()) {
    out << (&each == loads.data() ? "" : "\n") << style(Ink::kBold, label_of(each))
        << printable(formatted(" ({})", each.statement->scope.file->path())) << '\n';
    if (each.bill) write_bill(out, *each.bill);
    write_load_details(out, each.load, style);
  }
  if (loads.size() > 1 && loads[0].bill) write_totals(out, loads);
  if (results.not_analyzed > 0)
    out << formatted("{} not analysed, and may load more; `prunelint check --show note` names them.\n",
                     results.not_analyzed == 1 ? "1 statement was"
                                               : formatted("{} statements were", results.not_analyzed));
}

void write_loads_json(std::ostream& out, const std::vector<ListedLoad>& loads, const Results& results) {
  out << kJsonOpening;
  write_json_list(out, "loads", loads, [](const ListedLoad& each) { return to_json(each); });
  out << ",\n \"not_analyzed\": " << results.not_analyzed << "}\n";
}

}  // namespace prunelint
