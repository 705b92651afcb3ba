#include "frontends/hosts/units.h"

#include "frontends/hosts/syntax.h"
#include "frontends/sql.h"
#include "text/input_limits.h"

namespace prunelint::hosts {

Variants units_of(const SourcePtr& file, const Value& sql, const TemplateValues& values) {
  const auto map = std::make_shared<SourceMap>(file);
  for (const SourcePtr& other : sql.files) map->add_file(other);
  Variants units = sql_units(map, map->adopt(sql.text).text(), values);
  const auto shared = std::make_shared<const Value>(sql);
  for (Unit& unit : units) {
    unit.quote = [shared](std::string_view place, std::string_view text) {
      return spelled_in_string(*shared, place, text);
    };
    unit.delivery.rests_on_defaults = sql.is_replaceable;
    // What was filled in may be a clause, and not the value that it is taken for.
    if (!sql.filled.empty()) unit.regions.syntax_trust = SyntaxTrust::kNone;
  }
  return units;
}

FileUnits read_or_note(const SourcePtr& file, const std::function<FileUnits()>& read) {
  try {
    return read();
  } catch (const Unreadable& fault) {
    return {{{problem_unit(file, {"a bracket or a quote here has no partner", fault.where})}}};
  } catch (const LimitExceeded& limit) {
    return {{{problem_unit(file, {limit.what()})}}};
  }
}

}  // namespace prunelint::hosts
