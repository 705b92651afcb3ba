#include "frontends/hosts/units.h"

#include <algorithm>
#include <array>

#include "frontends/hosts/syntax.h"
#include "frontends/sql.h"
#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint::hosts {

namespace {

// A placeholder may stand for whole statements.
bool ends_a_statement(std::string_view token) {
  return token == ";" || token == ")" || token == "begin" || token == "then" || token == "else" ||
         token == "do" || token.ends_with('}');
}

bool joins_phrases(std::string_view token) { return token == "," || token == "and" || token == "to"; }

}  // namespace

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

bool looks_like_dml(std::string_view text) {
  constexpr auto kShapes = std::to_array<std::array<std::string_view, 3>>({{"merge", "using", "when"},
                                                                           {"delete", "from", "where"},
                                                                           {"update", "set", "="},
                                                                           {"insert", "into", "select"},
                                                                           {"insert", "into", "values"},
                                                                           {"insert", "into", ")"}});
  // A table's name and its alias stand between the first two words.
  constexpr ptrdiff_t kLongestName = 12;
  const std::string lower = lower_case(text);
  const auto has_verb = [&lower](const auto& shape) { return lower.find(shape[0]) != std::string::npos; };
  if (std::ranges::none_of(kShapes, has_verb)) return false;
  const std::vector<std::string_view> tokens = all_tokens_of(lower);
  for (auto verb = tokens.begin(); verb != tokens.end(); ++verb) {
    const auto has_shape = [&](const auto& shape) {
      if (*verb != shape[0] || (verb != tokens.begin() && !ends_a_statement(*(verb - 1)))) return false;
      const auto last = verb + std::min(kLongestName, tokens.end() - verb);
      const auto second = std::find(verb, last, shape[1]);
      return second != last && std::none_of(verb, second, joins_phrases) &&
             std::find(second, tokens.end(), shape[2]) != tokens.end();
    };
    if (std::ranges::any_of(kShapes, has_shape)) return true;
  }
  return false;
}

Problem problem_of(const Unreadable& fault) {
  return {"a bracket or a quote here has no partner", fault.where};
}

FileUnits read_or_note(const SourcePtr& file, const std::function<FileUnits()>& read) {
  try {
    return read();
  } catch (const Unreadable& fault) {
    return {{{problem_unit(file, problem_of(fault))}}};
  } catch (const LimitExceeded& limit) {
    return {{{problem_unit(file, {limit.what()})}}};
  }
}

}  // namespace prunelint::hosts
