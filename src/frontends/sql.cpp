#include "frontends/sql.h"

#include <utility>

#include "syntax/holes.h"

namespace prunelint {

Unit sql_unit(SourcePtr file, const TemplateValues& values) {
  Unit unit{std::make_shared<SourceMap>(std::move(file)), {}};
  unit.script = unit.map->file()->text();
  if (values.empty()) return unit;

  const std::string_view text = unit.script;
  DerivedText filled;
  size_t copied = 0;
  for (size_t at = text.find_first_of("{$"); at != std::string_view::npos;
       at = text.find_first_of("{$", at)) {
    const std::string_view hole = text.substr(at, hole_length(text.substr(at), true));
    std::string_view name = hole_content(hole);
    if (name.starts_with('.')) name.remove_prefix(1);
    if (name.ends_with("()")) name.remove_suffix(2);
    if (const auto value = hole.empty() ? values.end() : values.find(name); value != values.end()) {
      filled.copy(text.substr(copied, at - copied));
      filled.substitute(value->second, hole);
      copied = at + hole.size();
    }
    at += std::max<size_t>(hole.size(), 1);
  }
  if (copied == 0) return unit;
  filled.copy(text.substr(copied));
  // A fix would write the value where the file has the placeholder.
  filled.freeze();
  unit.script = unit.map->adopt(std::move(filled));
  return unit;
}

}  // namespace prunelint
