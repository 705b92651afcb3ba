#include "catalog/procedure.h"

#include <algorithm>
#include <utility>

#include "catalog/table_name.h"
#include "syntax/parser.h"

namespace prunelint {
namespace {

// The copy must not depend on the file's map, which still grows while other threads read the copy.
DerivedText tied_to_file(std::string_view text, const SourceMap& map) {
  DerivedText copy;
  const SourceFile& file = *map.file();
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const std::optional<Location> place = map.locate(line);
    const std::string_view origin = file.slice(place && place->file == map.file() ? place->span : Span());
    copy.append(line, origin, origin == line ? DerivedText::Tie::kQuoted : DerivedText::Tie::kSubstituted,
                nullptr);
  }
  return copy;
}

// Reads on to the END of the block that has just begun. Empty if something in it does not parse.
std::string_view end_of_block(ScriptParser& parser) {
  using Kind = ast::Marker::Kind;
  size_t depth = 1;
  while (const ast::Statement* statement = parser.next()) {
    if (std::holds_alternative<ast::Unparsed>(statement->body)) break;
    const auto* marker = std::get_if<ast::Marker>(&statement->body);
    if (marker != nullptr && marker->opens_block()) ++depth;
    if (marker != nullptr && marker->kind == Kind::kEnd && --depth == 0) return statement->source;
  }
  return {};
}

}  // namespace

std::string procedure_key(std::string_view name) { return table_key(name) + "()"; }

std::vector<TablePtr> declared_procedures(std::string_view script, const SourceMap& map) {
  constexpr std::string_view kBegin = "BEGIN";
  std::vector<TablePtr> declared;
  ScriptParser parser(script);
  while (const ast::Statement* statement = parser.next()) {
    const auto* header = std::get_if<ast::Marker>(&statement->body);
    if (header == nullptr || header->kind != ast::Marker::Kind::kProcedure) continue;
    Table entry{procedure_key(header->name)};
    Procedure procedure{.file = map.file(), .body_offset = statement->source.size() - kBegin.size()};
    for (const ast::TypedName& parameter : header->variables)
      procedure.parameters.push_back({std::string(parameter.name), parameter.type});
    const char* start = statement->source.data();
    const std::string_view end = end_of_block(parser);
    if (end.empty()) continue;
    procedure.definition = tied_to_file({start, end.data() + end.size()}, map);
    entry.procedure = std::make_shared<const Procedure>(std::move(procedure));
    declared.push_back(std::make_shared<const Table>(std::move(entry)));
  }
  return declared;
}

}  // namespace prunelint
