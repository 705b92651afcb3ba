#include "frontends/sql.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/framework.h"
#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/walk_guard.h"
#include "syntax/holes.h"

namespace prunelint {
namespace {

using jinja::Value;

Value value_from(const TemplateValue& given) {
  switch (given.kind) {
    case TemplateValue::Kind::kText: return Value::of_text(given.text);
    case TemplateValue::Kind::kBool: return Value::of_bool(given.text == "true");
    case TemplateValue::Kind::kNumber: {
      const std::optional<int64_t> whole = parse_integer(given.text);
      return whole ? Value::of_int(*whole) : Value::of_float(std::strtod(given.text.c_str(), nullptr));
    }
    default: {
      std::vector<Value> items(given.items.size());
      std::ranges::transform(given.items, items.begin(), value_from);
      return Value::of_list(std::move(items));
    }
  }
}

// `[templates.vars]`. Every other name is a hole.
class ConfiguredNames final : public jinja::Globals {
 public:
  ConfiguredNames(const TemplateValues& values, Includes* includes) : values_(values), includes_(includes) {}

  const jinja::Body* included(std::string_view name) override {
    return includes_ != nullptr ? includes_->find(name) : nullptr;
  }

  Value find(std::string_view name, jinja::Evaluator& /*evaluator*/) override {
    const Value value = named(std::string(name));
    used = used || value.unknown() == nullptr;
    return value;
  }

  bool used = false;

 private:
  Value named(const std::string& name) const {
    if (const auto found = values_.find(name); found != values_.end()) return value_from(found->second);
    jinja::Dict members{{}, name};
    const std::string prefix = name + ".";
    for (auto each = values_.lower_bound(prefix); each != values_.end() && each->first.starts_with(prefix);
         ++each) {
      const std::string member = each->first.substr(0, each->first.find('.', prefix.size()));
      if (members.find(member.substr(prefix.size())) == nullptr)
        members.set(member.substr(prefix.size()), named(member));
    }
    return members.entries.empty() ? Value::hole(name) : Value::of(std::move(members));
  }

  const TemplateValues& values_;
  Includes* includes_;
};

// `${x}`, `{x}` and `{{.x}}`, which are no Jinja.
void fill_placeholders(Unit& unit, const TemplateValues& values) {
  const std::string_view text = unit.script;
  DerivedText filled;
  size_t copied = 0;
  for (size_t at = values.empty() ? std::string_view::npos : text.find_first_of("{$");
       at != std::string_view::npos; at = text.find_first_of("{$", at)) {
    const std::string_view hole = text.substr(at, hole_length(text.substr(at), true));
    std::string_view name = hole_content(hole);
    if (name.starts_with('.')) name.remove_prefix(1);
    if (name.ends_with("()")) name.remove_suffix(2);
    const auto value = hole.empty() ? values.end() : values.find(name);
    if (value != values.end() && value->second.kind != TemplateValue::Kind::kList) {
      filled.copy(text.substr(copied, at - copied));
      filled.substitute(value->second.text, hole);
      copied = at + hole.size();
    }
    at += std::max<size_t>(hole.size(), 1);
  }
  if (copied == 0) return;
  filled.copy(text.substr(copied));
  // A fix would write the value where the file has the placeholder.
  filled.freeze();
  unit.script = unit.map->adopt(std::move(filled)).text();
}

Variants rendered(const std::shared_ptr<SourceMap>& map, std::string_view source,
                  const TemplateValues& values, Includes* includes) {
  const jinja::Body body = jinja::parse_template(source);
  const jinja::Allowance allowance;
  jinja::VariantSearch variants;
  Variants units;
  std::string_view first_condition;
  do {
    ConfiguredNames names(values, includes);
    jinja::Evaluator evaluator(names, variants);
    evaluator.keeps_holes = true;
    DerivedText text = evaluator.render(body, source);
    const auto is_substituted = [](const DerivedText::Piece& piece) {
      return piece.tie == DerivedText::Tie::kSubstituted;
    };
    if (names.used || std::ranges::any_of(text.pieces(), is_substituted)) text.freeze();
    Unit& unit = units.emplace_back(Unit{map});
    unit.script = unit.map->adopt(std::move(text)).text();
    unit.assumed = variants.assumed();
    if (includes != nullptr && !includes->empty()) unit.regions.syntax_trust = SyntaxTrust::kAtWrittenTokens;
    if (evaluator.unsettled().empty()) continue;
    first_condition = evaluator.unsettled().front();
    // No real run may take this variant, so what it makes of a statement is not the user's slip.
    unit.regions.syntax_trust = SyntaxTrust::kInWrittenStatements;
  } while (variants.next());
  if (!variants.complete()) note_unexplored(units, first_condition);
  return units;
}

bool is_incremental_model(std::string_view text) {
  if (!jinja::has_markup(text)) return false;
  if (text.find("is_incremental()") != std::string_view::npos)
    return text.find("{% macro") == std::string_view::npos;
  return text.find("config(") != std::string_view::npos && mentions_any(text, {"incremental"}) &&
         mentions_any(text, {"materialized"});
}

// Braces are ordinary in SQL strings and in other kinds of template, but this is not.
bool has_jinja_tag(std::string_view text) {
  for (size_t at = text.find("{%"); at != std::string_view::npos; at = text.find("{%", at + 2)) {
    const std::string_view tag = hole_content(text.substr(at, 20));
    for (const std::string_view keyword : {"if ", "for ", "set ", "macro ", "endif", "endfor", "include "}) {
      if (tag.starts_with(keyword)) return true;
    }
  }
  return false;
}

}  // namespace

Variants sql_units(const SourcePtr& file, const TemplateValues& values) {
  return sql_units(std::make_shared<SourceMap>(file), file->text(), values);
}

Variants sql_units(const std::shared_ptr<SourceMap>& map, std::string_view text, const TemplateValues& values,
                   Includes* includes) {
  Variants units;
  std::vector<Problem> problems;
  try {
    if (jinja::has_markup(text)) units = rendered(map, text, values, includes);
  } catch (const jinja::SyntaxError& error) {
    if (has_jinja_tag(text)) problems.push_back({jinja::describe(error), error.where});
  } catch (const LimitExceeded& limit) {
    if (has_jinja_tag(text)) problems.push_back({limit.what()});
  }
  // The SQL lexer takes tags and holes as they stand, so statements without any are still checked.
  if (units.empty()) units.push_back({map, text, {}, std::move(problems)});
  for (Unit& unit : units) fill_placeholders(unit, values);
  return units;
}

FileUnits read_sql(const SourcePtr& file, const Surroundings& around) {
  const std::string_view text = file->text();
  if (const std::string_view start = trim(text);
      start.starts_with("/*") && trim(start.substr(2, 20)).starts_with("@bruin"))
    return {{{problem_unit(file, {"it is a Bruin asset, whose write is not in its text"})}}};
  Includes includes(around.files, file->path());
  FileUnits read{.scripts = {sql_units(std::make_shared<SourceMap>(file), text, around.values, &includes)},
                 .claimed = includes.fragments()};
  for (Unit& unit : read.scripts[0]) {
    std::ranges::move(declared_tables(unit.script, unit.map), std::back_inserter(read.declared));
    unit.may_be_no_script = true;
    if (is_incremental_model(text))
      unit.problems.push_back({"it is an incremental dbt model outside the model folders of any project",
                               {},
                               false,
                               "check it together with its dbt_project.yml"});
  }
  return read;
}

}  // namespace prunelint
