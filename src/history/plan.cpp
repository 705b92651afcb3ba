#include "history/plan.h"

#include <algorithm>

#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint::history {
namespace {

// Calls `visit` with each character outside strings and its depth in brackets. False if they do not balance.
template <typename Visit>
bool walk_outside_strings(std::string_view text, const Visit& visit) {
  char quote = '\0';
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != '\0') {
      if (c == '\\') ++at;
      if (c == quote) quote = '\0';
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      visit(at, depth);
    }
  }
  return quote == '\0' && depth == 0;
}

struct Term {
  std::string name;  // empty if it is no call
  std::vector<std::string_view> arguments;
};

Term term_in(std::string_view text) {
  const size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')') ||
      !std::ranges::all_of(text.substr(0, open), is_word_char))
    return {};
  Term term{lower_case(text.substr(0, open))};
  size_t start = open + 1;
  walk_outside_strings(text, [&](size_t at, int depth) {
    const bool ends_argument = (text[at] == ',' && depth == 1) || at + 1 == text.size();
    if (at < start || !ends_argument) return;
    term.arguments.push_back(trim(text.substr(start, at - start)));
    start = at + 1;
  });
  return term;
}

std::vector<std::string_view> variables_in(std::string_view text) {
  std::vector<std::string_view> variables;
  walk_outside_strings(text, [&](size_t at, int /*depth*/) {
    if (text[at] == '$')
      variables.emplace_back(text.begin() + at,
                             std::find_if_not(text.begin() + at + 1, text.end(), is_word_char));
  });
  return variables;
}

class FilterSearch {
 public:
  FilterSearch(const PlanRead& read, const Table& table)
      : columns_(", " + read.columns + ","), table_(table) {}

  PartitionFilter in(std::string_view text, bool negated, size_t depth) const {
    const Term term = term_in(text);
    if (depth > limits::kTemplateNesting) return PartitionFilter::kUnknown;
    if (term.name == "not" && term.arguments.size() == 1) return in(term.arguments[0], !negated, depth + 1);
    if (term.name != "and" && term.name != "or") return in_test(text, term, negated);
    const bool takes_best = (term.name == "and") != negated;
    PartitionFilter result = takes_best ? PartitionFilter::kAbsent : PartitionFilter::kPresent;
    for (const std::string_view argument : term.arguments) {
      const PartitionFilter own = in(argument, negated, depth + 1);
      result = takes_best ? std::max(result, own) : std::min(result, own);
    }
    return result;
  }

 private:
  PartitionFilter in_test(std::string_view text, const Term& test, bool negated) const {
    const std::vector<std::string_view> variables = variables_in(text);
    const bool is_order = test.name.starts_with("less") || test.name.starts_with("greater");
    if (variables.empty() || (!is_order && negated != (test.name == "not_equal")))
      return PartitionFilter::kAbsent;
    const auto has_column = [](std::string_view argument) { return !variables_in(argument).empty(); };
    const bool compares_columns = std::ranges::count_if(test.arguments, has_column) > 1;
    const bool is_text = text.find("AS STRING") != std::string_view::npos || test.name == "like";
    if (!table_.is_sharded() && (is_text || test.name.empty())) return PartitionFilter::kAbsent;
    PartitionFilter result = PartitionFilter::kAbsent;
    for (const std::string_view variable : variables) {
      const std::string_view column = column_named(variable);
      // Only the first 16 columns are listed. A variable with no name may also be a constant of another
      // stage.
      if (column.empty()) return PartitionFilter::kUnknown;
      if (!compares_columns && may_be_partition_column(column, test)) result = PartitionFilter::kPresent;
    }
    return result;
  }

  std::string_view column_named(std::string_view variable) const {
    if (variable.size() > 1 && !is_digit(variable[1])) return variable;
    const std::string key = " " + std::string(variable) + ":";
    const size_t at = columns_.find(key);
    if (at == std::string::npos) return {};
    const std::string_view rest = std::string_view(columns_).substr(at + key.size());
    return rest.substr(0, rest.find(','));
  }

  bool may_be_partition_column(std::string_view column, const Term& test) const {
    const Partitioning* partitions = table_.partitions();
    if (lower_case(column).find("_partition") == 0 || column.starts_with("$partition")) return true;
    if (table_.layout_known()) return partitions != nullptr && same_name(column, partitions->column);
    const auto is_no_key = [](std::string_view argument) {
      const bool is_string = argument.starts_with('\'') || argument.starts_with('"');
      return argument == "true" || argument == "false" ||
             (is_string && argument.size() > 1 && !parse_time(argument.substr(1, argument.size() - 2)) &&
              !period_of(argument.substr(1, argument.size() - 2)));
    };
    return std::ranges::none_of(test.arguments, is_no_key);
  }

  std::string columns_;
  const Table& table_;
};

}  // namespace

PlanRead read_from(const std::vector<std::string>& substeps) {
  PlanRead read;
  for (const std::string& substep : substeps) {
    const std::string_view text = trim(substep);
    const bool is_cut = text.ends_with("...") || text.ends_with("…");
    if (text.starts_with("FROM ")) {
      read.table = text.substr(5, text.find(' ', 5) - 5);
      std::erase(read.table, '`');
      std::ranges::replace(read.table, ':', '.');
    } else if (text.starts_with("WHERE ")) {
      read.filter = read.filter.empty() ? std::string(text.substr(6))
                                        : "and(" + read.filter + ", " + std::string(text.substr(6)) + ")";
    } else if (text.starts_with('$')) {
      read.columns += (read.columns.empty() ? "" : ", ") + substep;
      continue;
    }
    const bool says_so =
        !text.starts_with("WHERE ") &&
        (text.ends_with("omitted)") || lower_case(text).find("truncated") != std::string::npos);
    read.is_cut = read.is_cut || is_cut || says_so;
  }
  read.is_cut = read.is_cut || read.table.empty() || !walk_outside_strings(read.filter, [](size_t, int) {});
  return read;
}

PartitionFilter partition_filter_of(const PlanRead& read, const Table& table) {
  if (read.is_cut) return PartitionFilter::kUnknown;
  return read.filter.empty() ? PartitionFilter::kAbsent : FilterSearch(read, table).in(read.filter, false, 0);
}

}  // namespace prunelint::history
