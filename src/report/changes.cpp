#include "report/changes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "lint/words.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Alike = std::vector<const LoadChange*>;

ChangeRow row_of(const Alike& changes) {
  ChangeRow row{changes[0]->load, &changes[0]->differences};
  if (changes.size() == 2) row.loads += " and " + changes[1]->load;
  if (changes.size() > 2) row.loads += formatted(" and {} more", changes.size() - 1);
  double before = 0;
  double after = 0;
  bool has_price = false;
  for (const LoadChange* change : changes) {
    before += change->dollars_before.value_or(0);
    after += change->dollars_after.value_or(0);
    has_price = has_price || change->dollars_after;
  }
  if (has_price)
    std::tie(row.dollars_before, row.dollars_after) =
        std::pair(describe_dollars(before), describe_dollars(after));
  return row;
}

}  // namespace

std::vector<ChangeRow> rows_of(const std::vector<LoadChange>& changes) {
  // Loads under one macro read tables of other names.
  using Sides = std::vector<std::pair<std::string_view, std::string_view>>;
  std::map<Sides, size_t> places;
  std::vector<Alike> groups;
  for (const LoadChange& change : changes) {
    Sides sides;
    for (const LoadChange::Difference& each : change.differences) sides.emplace_back(each.before, each.after);
    const auto [place, is_new] = places.try_emplace(std::move(sides), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&change);
  }
  std::vector<ChangeRow> rows;
  std::ranges::transform(groups, std::back_inserter(rows), row_of);
  return rows;
}

std::string net_dollars_line(const Results& results) {
  const std::optional<double> added = results.added_dollars();
  if (!added) return {};
  const auto unpriced = static_cast<size_t>(std::ranges::count_if(
      results.load_changes, [](const LoadChange& each) { return !each.dollars_after; }));
  const std::string rest =
      unpriced > 0 ? formatted(", not counting {} of unknown size", counted(unpriced, "load")) : "";
  if (std::abs(*added) < 0.01) return formatted("This change leaves the bill as it is{}.", rest);
  return formatted("This change {} about {} a month{}.", *added > 0 ? "adds" : "saves",
                   describe_dollars(std::abs(*added)), rest);
}

void write_changes(std::ostream& out, const Results& results) {
  constexpr size_t kMostRows = 8;
  const std::vector<ChangeRow> rows = rows_of(results.load_changes);
  for (const ChangeRow& row : std::span(rows).first(std::min(rows.size(), kMostRows))) {
    out << printable(row.loads)
        << (row.dollars_after.empty()
                ? ""
                : formatted(" ({} to {} a month)", row.dollars_before, row.dollars_after))
        << '\n';
    for (const auto& [what, before, after] : *row.differences)
      out << printable(formatted("  {}: {}{}{}", what, before, before.empty() ? "" : " -> ",
                                 after.empty() ? "gone" : after))
          << '\n';
  }
  if (rows.size() > kMostRows)
    out << formatted("{} more changes; `--format json` lists them all.\n", rows.size() - kMostRows);
  if (const std::string net = net_dollars_line(results); !net.empty()) out << net << '\n';
  for (const auto& [place, words] : results.loosened)
    out << printable(formatted("{}: this change {}", place, one_line(words))) << '\n';
  if (!rows.empty() || !results.loosened.empty()) out << '\n';
}

}  // namespace prunelint
