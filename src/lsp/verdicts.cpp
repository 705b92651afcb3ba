// What `explain` says, as hover text and as inlay hints.
#include <sstream>

#include "catalog/generated_names.h"
#include "lsp/features.h"
#include "report/formats.h"
#include "report/loads.h"

namespace prunelint::lsp {
namespace {

bool covers(const OpenDocument& document, const Location& location, uint32_t offset) {
  return location.span.begin <= offset && offset <= location.span.end && document.holds(location);
}

// Inside a fence that is longer than any in it, names stay text.
Json markup(const Client& client, const std::string& text) {
  if (!client.takes_markdown) return {{"kind", "plaintext"}, {"value", text}};
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += fence;
  return {{"kind", "markdown"}, {"value", formatted("{0}text\n{1}{0}", fence, text)}};
}

// What a framework writes around a model is placed on the model's config.
bool is_spelled_out(const ExplainedStatement& statement, const ExplainedRead& read) {
  return statement.model.empty() || read.role == Role::kSource;
}

// A user wrote a model, and knows nothing of the table in which its framework stages the batch.
ExplainedStatement in_users_words(ExplainedStatement statement) {
  if (statement.target() != nullptr && is_generated_batch(statement.target()->table))
    statement.verb = "query";
  std::erase_if(statement.reads, [](const ExplainedRead& read) { return is_generated_batch(read.table); });
  for (ExplainedRead& read : statement.reads) read.table = std::string(known_part_of(read.table));
  return statement;
}

}  // namespace

Json hover(Session& session, OpenDocument& document, const Json& params) {
  const uint32_t offset = session.offset_in(document, params.at("position"));
  std::ostringstream on_table;
  std::ostringstream on_statement;
  Location table;
  std::ostringstream on_load;
  for (const ListedLoad& each : list_loads(document.results->explained)) {
    if (!covers(document, each.statement->scope, offset)) continue;
    on_load << printable(known_part_of(each.load.table)) << '\n';
    write_load_details(on_load, each.load, {});
    on_load << '\n';
  }
  for (const ExplainedStatement& each : document.results->explained) {
    if (!covers(document, each.scope, offset)) continue;
    const ExplainedStatement statement = in_users_words(each);
    for (const ExplainedRead& read : statement.reads) {
      if (!is_spelled_out(statement, read) || !covers(document, read.name_span, offset)) continue;
      write_read(on_table, read, {});
      table = read.name_span;
    }
    if (statement.reads.empty() && statement.problem.empty()) continue;
    on_statement << printable(statement.verb) << '\n';
    write_statement_details(on_statement, statement, {});
  }
  if (table.file)
    return {{"contents", markup(session.client, on_table.str())}, {"range", session.range_of(table)}};
  return on_statement.view().empty()
             ? Json()
             : Json{{"contents", markup(session.client, on_load.str() + on_statement.str())}};
}

Json inlay_hints(Session& session, OpenDocument& document, const Json& params) {
  const uint32_t first = session.offset_in(document, params.at("range").at("start"));
  const uint32_t last = session.offset_in(document, params.at("range").at("end"));
  Json hints = Json::array();
  for (const ExplainedStatement& statement : document.results->explained) {
    const Location& start = document.holds(statement.location) ? statement.location : statement.scope;
    if (!statement.loads() || statement.reads.empty() || !document.holds(start)) continue;
    const Span line = start.file->line(start.file->position(start.span.begin).line);
    if (line.end < first || last < line.begin) continue;
    const ExplainedRead& target = statement.reads[0];
    hints.push_back({{"position", session.range_of({start.file, line})["end"]},
                     {"label", formatted("{} target: {}", statement.verb, name_of(target.verdict))},
                     {"tooltip", target.evidence->reason},
                     {"paddingLeft", true}});
  }
  return hints;
}

}  // namespace prunelint::lsp
