#include "check/edit_needs.h"

#include <algorithm>
#include <array>

#include "syntax/holes.h"
#include "syntax/parser.h"

namespace prunelint {
namespace {

bool stands_alone(std::string_view statement, std::string_view script) {
  if (first_token(script).data() != statement.data()) return false;
  const std::string_view rest = script.substr(span_in(statement, script).end);
  const std::string_view next = first_token(rest);
  return next.empty() || (next == ";" && first_token(rest.substr(span_in(next, rest).end)).empty());
}

bool adds_statements(const Spelled& fix) {
  return std::ranges::any_of(fix.edits,
                             [](const ScriptEdit& edit) { return edit.text.find(';') != std::string::npos; });
}

// `{}` and `%s` take their values in the order of the text, so none may be copied, moved or dropped.
bool touches_positional_field(const Spelled& fix) {
  return std::ranges::any_of(fix.edits, [](const ScriptEdit& edit) {
    return holds_positional_field(edit.text) || holds_positional_field(edit.replaced);
  });
}

// `... AND {extra}` may be `a OR b`, which takes rows that the tests before it leave out.
bool has_placeholder_for_a_test(std::string_view sql) {
  const std::vector<std::string_view> tokens = all_tokens_of(sql);
  return std::ranges::adjacent_find(tokens, [](std::string_view word, std::string_view token) {
           return token.find_first_of("{$%") == 0 && holds_placeholder(token) &&
                  std::ranges::any_of(std::array{"WHERE", "AND", "OR", "NOT", "ON", "HAVING", "QUALIFY"},
                                      [word](std::string_view each) { return same_name(word, each); });
         }) != tokens.end();
}

// The text that a bound is worked out from: its statement, and those back to the one that stages its source.
std::string_view text_behind(const Bound& bound, std::string_view statement, std::string_view script) {
  size_t start = span_in(statement, script).begin;
  for (const std::string_view test : bound.tests) {
    if (!test.empty() && lies_within(test, script) && test.data() < statement.data())
      start = std::min(start, script.rfind(';', span_in(test, script).begin) + 1);
  }
  return script.substr(start, span_in(statement, script).end - start);
}

}  // namespace

void hold_to_needs(const Remedy& remedy, const StatementFacts& facts, const Unit& unit, Spelled& fix) {
  const Delivery& delivery = unit.delivery;
  note_hindrance(remedy, fix);
  if (delivery.has_destination && remedy.as<remedy::LiftSubquery>() != nullptr)
    fix.advice += "; a script has no destination table, so the query has to become an INSERT first";
  if (fix.edits.empty() || !lies_within(facts.source, unit.script)) return;
  const bool makes_a_script = adds_statements(fix) && stands_alone(facts.source, unit.script);
  if (facts.is_doubted)
    return fix.withhold_edits("a part of the query is not known, and may change its rows");
  const bool saves_bytes =
      remedy.as<remedy::BoundByBatch>() != nullptr || remedy.as<remedy::LiftSubquery>() != nullptr;
  if (saves_bytes && !remedy.revives && facts.rows && facts.distrust.empty() &&
      !facts.rows->missing_columns.empty())
    return fix.withhold_edits("the statement names a column that is missing, which has to be mended first");
  if (touches_positional_field(fix))
    return fix.withhold_edits("it would move a field that is filled in by its position");
  if (makes_a_script && delivery.caller == Delivery::Caller::kNeedsOneStatement)
    return fix.withhold_edits("its caller asks for what only a job of one statement has");

  const auto* batch = remedy.as<remedy::BoundByBatch>();
  if (batch != nullptr && batch->unmatched && unit.quote &&
      delivery.caller != Delivery::Caller::kTakesScripts)
    return fix.withhold_edits("the code that sends it may have a transaction open");

  if (makes_a_script && delivery.caller == Delivery::Caller::kUnknown)
    fix.add_condition(
        "whatever runs this statement can run a script, which has no destination table, no count of changed "
        "rows and no full dry run");
  if (delivery.may_be_changed) fix.add_condition("the code sends this text as it stands");
  if (delivery.rests_on_defaults)
    fix.add_condition("no other value of its variables changes which rows it takes");
  if (remedy.as<remedy::AddBound>() != nullptr &&
      has_placeholder_for_a_test(text_behind(remedy.bound, facts.source, unit.script)))
    fix.add_condition("no placeholder holds an OR outside brackets");
}

}  // namespace prunelint
