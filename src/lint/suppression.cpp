#include "lint/suppression.h"

#include <algorithm>
#include <array>

#include "data/document.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr std::string_view kPrefix = "prunelint:";
constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestDirective = 2'000;

// A directive follows the opener of a comment, or the star that starts a line of one.
bool follows_opener(std::string_view before) {
  const auto ends_so = [before = trim(before)](std::string_view opener) { return before.ends_with(opener); };
  return std::ranges::any_of(std::array{"--", "#", "#-", "*", "//"}, ends_so);
}

// Up to the reason or the end of the comment.
std::string_view without_reason(std::string_view text) {
  for (const std::string_view end : {"\r", "\n", "--", "*/", "-#}", "#}", "`"})
    text = text.substr(0, text.find(end));
  return trim(text);
}

}  // namespace

bool may_hold_suppressions(const SourceFile& file) { return file.text().find(kPrefix) != kNone; }

std::vector<Suppression> suppressions_in(std::string_view text, const SourceMap& map,
                                         std::vector<Span> statements) {
  std::vector<Suppression> found;
  std::ranges::sort(statements);
  for (const std::string_view comment : comments_in(text, statements)) {
    for (size_t at = comment.find(kPrefix); at != kNone; at = comment.find(kPrefix, at + 1)) {
      const std::string_view directive = without_reason(comment.substr(at, kLongestDirective));
      std::string_view rest = trim(directive.substr(kPrefix.size()));
      const std::string_view verb = rest.substr(0, rest.find_first_of(" \t"));
      if ((verb != "ignore" && verb != "ignore-file") || !follows_opener(comment.substr(0, at))) continue;
      Suppression& suppression = found.emplace_back(
          Suppression{map.locate(directive).value_or(Location{map.file()}), {}, verb != "ignore"});
      for (rest.remove_prefix(verb.size()); !trim(rest).empty();
           rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1)) {
        const std::string_view name = trim(rest.substr(0, rest.find(',')));
        if (!name.empty()) suppression.rules.emplace_back(name.substr(0, name.find_first_of(" \t")));
      }
    }
  }
  return found;
}

std::vector<Span> covered_scopes(const Suppression& comment, const std::vector<Span>& scopes) {
  const uint32_t at = comment.where.span.begin;
  const Span line = comment.where.file->line(comment.where.file->position(at).line);
  std::vector<Span> covered;
  std::ranges::copy_if(scopes, std::back_inserter(covered),
                       [at](Span scope) { return scope.begin <= at && at < scope.end; });
  if (covered.empty())
    std::ranges::copy_if(scopes, std::back_inserter(covered),
                         [&](Span scope) { return line.begin < scope.end && scope.end <= at; });
  if (!covered.empty()) return covered;
  for (const Span scope : scopes) {
    if (scope.begin < at || (!covered.empty() && covered[0].begin < scope.begin)) continue;
    if (!covered.empty() && scope.begin < covered[0].begin) covered.clear();
    covered.push_back(scope);
  }
  return covered;
}

TextEdit suppressing_edit(const Location& scope, std::string_view rule) {
  const SourceFile& file = *scope.file;
  const Span line = file.line(file.position(scope.span.begin).line);
  const std::string_view text = file.slice(line);
  std::string comment = formatted("-- {} ignore {}", kPrefix, rule);
  if (file.path().ends_with(".js")) comment.replace(0, 2, "//");
  // Inside a string or a heredoc, this starts a comment of the SQL.
  if (is_yaml(file.path()) || file.path().ends_with(".py") || file.path().ends_with(".tf"))
    comment.replace(0, 2, "#");
  // A tag that trims white space would pull the SQL after it into a SQL comment.
  const auto has = [&file](std::string_view part) { return file.text().find(part) != kNone; };
  if (comment[0] == '-' && (has("{{-") || has("{%-") || has("{#-")))
    comment = formatted("/*{} */", comment.substr(2));
  return {{line.begin, line.begin},
          formatted("{}{}{}", text.substr(0, text.find_first_not_of(" \t")), comment,
                    has("\r\n") ? "\r\n" : "\n")};
}

Span covered_lines(const Suppression& comment) {
  const SourceFile& file = *comment.where.file;
  uint32_t number = file.position(comment.where.span.begin).line;
  const auto is_blank = [&file](uint32_t each) {
    const std::string_view text = trim(file.slice(file.line(each)));
    return text.empty() || text.starts_with('#');
  };
  while (number < file.line_count() && is_blank(number)) ++number;
  Span lines = file.line(number);
  const std::string_view first = file.slice(lines);
  const size_t indent = first.find_first_not_of(' ');
  while (++number <= file.line_count()) {
    const std::string_view text = file.slice(file.line(number));
    const size_t own = text.find_first_not_of(' ');
    // A list may stand at the indentation of its key.
    const bool is_item = own == indent && trim(text).starts_with('-') && !trim(first).starts_with('-');
    if (!is_blank(number) && own <= indent && !is_item) break;
    lines.end = file.line(number).end;
  }
  return lines;
}

}  // namespace prunelint
