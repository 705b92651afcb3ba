// Implements `var`, `env_var`, `target` and the clock, which may differ from one run of dbt to the next.
#include <algorithm>
#include <utility>

#include "catalog/calendar.h"
#include "frontends/dbt/context.h"
#include "frontends/dbt/data_values.h"
#include "frontends/dbt/project.h"
#include "frontends/jinja/library.h"
#include "frontends/jinja/restore.h"
#include "frontends/jinja/spelling.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using jinja::Call;
using jinja::Evaluator;
using jinja::Unknown;
using jinja::Value;

Value with_setting(Value value, Setting setting) {
  jinja::gather_flags(value, setting);
  setting.unknown = !jinja::is_known(value) && value.list() == nullptr && value.dict() == nullptr;
  value.setting = std::make_shared<const Setting>(std::move(setting));
  return value;
}

// `var('x', 3)`; empty if the default cannot be written.
std::string call_formula(std::string_view function, const Value& name, const Value& fallback) {
  const std::optional<std::string> rest =
      fallback.is_undefined() ? std::nullopt : jinja::formula_of(fallback);
  Setting flags;
  jinja::gather_flags(fallback, flags);
  // The time of the run and a table's name have other values in config, so they get no formula.
  if (!fallback.is_undefined() && (!rest || flags.reads_clock || rest->find('`') != std::string::npos))
    return {};
  return formatted("{}({}{})", function, jinja::string_literal(name.characters()), rest ? ", " + *rest : "");
}

const DataNode* entry_in(const DataNode& map, std::string_view name) {
  const auto found = std::find_if(map.entries.rbegin(), map.entries.rend(),
                                  [name](const DataNode::Entry& entry) { return entry.key->text == name; });
  return found == map.entries.rend() ? nullptr : found->value;
}

const DataNode* given_var(const Context& context, std::string_view name) {
  const std::shared_ptr<const Document>& given = context.project.options.vars;
  return given ? entry_in(given->root(), name) : nullptr;
}

const DataNode* project_var(const Context& context, std::string_view name) {
  for (const Package* owner : {&context.project.own(), &context.package}) {
    const DataNode& vars = owner->settings->root()["vars"];
    const DataNode& filed = owner->vars_file->root()["vars"];
    for (const DataNode* scope : {&filed[context.package.name], &filed, &vars[context.package.name], &vars}) {
      if (const DataNode* value = entry_in(*scope, name)) return value;
    }
  }
  return nullptr;
}

bool looks_like_date(const Value& value) {
  constexpr size_t kDate = 10;
  constexpr size_t kCompactDate = 8;
  const std::string text(jinja::text_of(value).text());
  const size_t start = text.find_first_not_of("'\"");
  if (start == std::string::npos || !jinja::is_known(value) || value.list() != nullptr) return false;
  if (text.size() == kCompactDate && std::ranges::all_of(text, is_digit))
    return (text.starts_with("19") || text.starts_with("20")) &&
           parse_time(text.substr(0, 4) + "-" + text.substr(4, 2) + "-" + text.substr(6));
  return parse_time(std::string_view(text).substr(start, kDate)).has_value();
}

// Whether a template may give another value while dbt parses than when it runs.
bool calls_macros(std::string_view text) {
  if (text.find("{%") != std::string_view::npos || text.find("execute") != std::string_view::npos ||
      text.find("this") != std::string_view::npos)
    return true;
  for (size_t at = text.find("{{"); at != std::string_view::npos; at = text.find("{{", at + 2)) {
    const std::string_view tag = text.substr(at, text.find("}}", at) - at);
    for (size_t call = tag.find('('); call != std::string_view::npos; call = tag.find('(', call + 1)) {
      if (is_word_char(tag[call - 1]) && !tag.substr(0, call).ends_with("var")) return true;
    }
  }
  return false;
}

Value var_value(const DataNode& node, Evaluator& evaluator, Setting& setting) {
  if (node.kind != DataNode::Kind::kText || !jinja::has_markup(node.text)) return value_of(node);
  setting.model_only = true;
  if (calls_macros(node.text)) setting.formula.clear();
  try {
    // Whatever the template gives, the var is its text.
    const jinja::Restore in_model(evaluator.reads_yaml, false);
    const Value value = value_of(node, &evaluator);
    return value.text() != nullptr ? value : jinja::apply_filter(evaluator, "string", value, {});
  } catch (const jinja::SyntaxError&) {
    return Value::hole(node.text);
  }
}

// `{{ var('also', '') }}` leaves no trace in the SQL, and a run may put an OR there.
void note_if_empty(const Value& value, Context& context) {
  if (value.list() != nullptr ? !jinja::is_truthy(value)
                              : value.text() != nullptr && trim(value.characters()).empty())
    context.reads_empty_var = true;
}

std::optional<Value> var(Context& context, Evaluator& evaluator, const Call& call) {
  const Value& name = call.get(0, "var_name");
  const Value& fallback = call.get(1, "default");
  if (name.text() == nullptr || !jinja::is_known(name)) return std::nullopt;
  const DataNode* given = given_var(context, name.characters());
  const DataNode* stated = project_var(context, name.characters());
  Setting setting{jinja::is_constant(name) ? call_formula("var", name, fallback) : ""};
  // dbt_project.yml does not see its own vars, so the same call would mean something else in a model.
  if (context.phase == Phase::kProjectFile && context.project.own().vars_file->root()["vars"].is_null() &&
      std::exchange(stated, nullptr) != nullptr)
    setting.formula.clear();
  setting.may_be_unset = stated == nullptr && fallback.is_undefined();
  const DataNode* node = given != nullptr ? given : stated;
  const Value value = node != nullptr ? var_value(*node, evaluator, setting) : fallback;
  const std::string label = call_formula("var", name, {});
  note_if_empty(value, context);
  context.is_given_a_date = context.is_given_a_date || (given != nullptr && looks_like_date(value));
  if (given != nullptr) return with_setting(value, std::move(setting));
  if (value.is_undefined() || !context.project.own().has_source())
    return Value::of(Unknown{label}, std::move(setting));
  // A date in the project is most often a stand-in for the one that each run is given.
  const bool is_sql_value = value.text() != nullptr || value.integer() != nullptr;
  if (looks_like_date(value) || (context.distrusts_vars && is_sql_value))
    return Value::of(Unknown{label, value}, std::move(setting));
  return with_setting(value, std::move(setting));
}

Value var_function(Context& context) {
  jinja::Dict methods;
  methods.set(
      "has_var", jinja::function_value("var.has_var", [&context](Evaluator& /*evaluator*/, const Call& call) {
        const std::string_view name = call.get(0).characters();
        return with_setting(
            Value::of_bool(given_var(context, name) != nullptr || project_var(context, name) != nullptr), {});
      }));
  return object_value("var", std::move(methods), [&context](Evaluator& evaluator, const Call& call) {
    return var(context, evaluator, call);
  });
}

std::optional<Value> env_var(Context& context, const Call& call) {
  const Value& name = call.get(0, "var");
  const Value& fallback = call.get(1, "default");
  if (name.text() == nullptr || !jinja::is_known(name)) return std::nullopt;
  const auto& environment = context.project.options.environment;
  const std::optional<std::string> text =
      environment ? environment(std::string(name.characters())) : std::nullopt;
  Setting setting{jinja::is_constant(name) ? call_formula("env_var", name, fallback) : ""};
  setting.may_be_unset = fallback.is_undefined();
  Unknown unknown{call_formula("env_var", name, {})};
  if (text) {
    unknown.hidden = Value::of_text(*text);
  } else if (looks_like_date(fallback)) {
    unknown.hidden = fallback;
  } else if (!fallback.is_undefined()) {
    note_if_empty(fallback, context);
    return with_setting(fallback, std::move(setting));
  }
  return Value::of(std::move(unknown), std::move(setting));
}

class Target final : public jinja::Object {
 public:
  explicit Target(const Project& project) : project_(project) {}

  std::string text() const override { return "target"; }

  std::optional<Value> attribute(std::string_view name) const override {
    if (name == "type") return Value::of_text("bigquery");
    if (const std::string& profile = project_.own().settings->root()["profile"].text;
        name == "profile_name" && !profile.empty() && !jinja::has_markup(profile))
      return Value::of_text(profile);
    Setting setting{"target." + std::string(name)};
    const Value value = known(name);
    if (!value.is_absent() && jinja::is_known(value)) return with_setting(value, std::move(setting));
    const std::string_view usual = name == "dataset" ? "schema" : (name == "database" ? "project" : name);
    Unknown unknown{"target." + std::string(usual),
                    value.unknown() != nullptr ? value.unknown()->hidden : std::nullopt};
    return Value::of(std::move(unknown), std::move(setting));
  }

 private:
  Value known(std::string_view name) const {
    const DataNode::Entry* output = chosen_output(project_);
    if (name == "name" || name == "target_name") {
      if (!project_.options.target.empty()) return Value::of_text(project_.options.target);
      const bool is_default = output != nullptr && output->key->text == project_.profile()["target"].text;
      return is_default ? Value::of_text(output->key->text) : Value();
    }
    // A profile holds secrets too, and only its names are read.
    const bool is_project = name == "project" || name == "database";
    if (output == nullptr || (!is_project && name != "dataset" && name != "schema" && name != "location"))
      return {};
    const DataNode* node = &(*output->value)[name];
    for (const char* synonym : {is_project ? "project" : "dataset", is_project ? "database" : "schema"}) {
      if (node->is_null() && name != "location") node = &(*output->value)[synonym];
    }
    if (jinja::has_markup(node->text)) return {};
    return node->is_null() ? Value() : Value::of_text(node->text);
  }

  const Project& project_;
};

Value clock_value(const std::string& name) { return Value::of(Unknown{name}, {name, true, true}); }

// `modules.datetime` and what lies in it. All of it is unknown, and some of it reads the clock.
class Module final : public jinja::Object {
 public:
  explicit Module(std::string path) : path_(std::move(path)) {}

  std::string text() const override { return path_; }

  std::optional<Value> attribute(std::string_view name) const override {
    const std::string path = path_ + "." + std::string(name);
    if (name == "datetime" || name == "date") return Value::make<Module>(path);
    if (name == "now" || name == "utcnow" || name == "today") return clock_value(path);
    return Value::of(Unknown{path}, {path});
  }

  std::optional<Value> call(Evaluator& evaluator, const Call& call) const override {
    return evaluator.call(Value::of(Unknown{path_}, {path_}), call);
  }

 private:
  std::string path_;
};

}  // namespace

const DataNode::Entry* chosen_output(const Project& project) {
  const std::string& given = project.options.target;
  const DataNode::Entry* chosen = nullptr;
  for (const DataNode::Entry& output : project.profile()["outputs"].entries) {
    if ((*output.value)["type"].text != "bigquery") continue;
    if (output.key->text == (given.empty() ? project.profile()["target"].text : given)) return &output;
    if (chosen == nullptr && given.empty()) chosen = &output;
  }
  return chosen;
}

std::optional<Value> setting_named(std::string_view name, Context& context) {
  if (name == "var") return var_function(context);
  if (name == "env_var")
    return jinja::function_value(
        name, [&context](Evaluator& /*evaluator*/, const Call& call) { return env_var(context, call); });
  if (name == "target") return Value::make<Target>(context.project);
  if (name == "modules") return Value::make<Module>("modules");
  if (name == "run_started_at") return clock_value("run_started_at");
  if (name == "project_name") return Value::of_text(context.project.own().name);
  // Checks of the version are taken to pass.
  if (name == "dbt_version") return Value::of(Unknown{"dbt_version", Value::of_text("1.12.0")});
  return std::nullopt;
}

}  // namespace prunelint::dbt
