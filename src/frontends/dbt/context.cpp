#include "frontends/dbt/context.h"

#include <utility>

#include "frontends/dbt/data_values.h"
#include "frontends/dbt/installed_macros.h"
#include "frontends/dbt/project.h"

namespace prunelint::dbt {
namespace {

using jinja::Call;
using jinja::Evaluator;
using jinja::Value;

constexpr std::string_view kDbt = "dbt";

bool tests_the_run(std::string_view name) {
  return name == "is_incremental" || name == "should_full_refresh";
}

class PlainObject final : public jinja::Object {
 public:
  PlainObject(std::string_view name, jinja::Dict attributes, jinja::Function function)
      : name_(name), attributes_(std::move(attributes)), function_(std::move(function)) {}

  std::string text() const override { return name_; }
  std::optional<Value> attribute(std::string_view name) const override {
    const Value* value = attributes_.find(name);
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }
  std::optional<Value> call(Evaluator& evaluator, const Call& call) const override {
    return function_ ? function_(evaluator, call) : std::nullopt;
  }

 private:
  std::string name_;
  jinja::Dict attributes_;
  jinja::Function function_;
};

// A package's name, as in `dbt_utils.star()`.
class Namespace final : public jinja::Object {
 public:
  using Finder = std::function<std::optional<Value>(std::string_view)>;

  Namespace(std::string_view name, Finder finder) : name_(name), finder_(std::move(finder)) {}

  std::string text() const override { return name_; }
  std::optional<Value> attribute(std::string_view name) const override { return finder_(name); }

 private:
  std::string name_;
  Finder finder_;
};

std::optional<Value> macro_in(const Macros& macros, std::string_view name) {
  const jinja::Node* macro = macros.find(name);
  return macro != nullptr ? std::optional(jinja::macro_value(*macro)) : std::nullopt;
}

Value namespace_of(std::string_view name, const Macros& macros) {
  return Value::make<Namespace>(name, [&macros](std::string_view macro) { return macro_in(macros, macro); });
}

std::optional<Value> dbts_own(std::string_view name, Context& context) {
  std::optional<Value> value = model_name(name, context);
  if (!value) value = library_name(name, context);
  return value ? value : context.dispatch(name, kDbt);
}

}  // namespace

std::optional<Value> Context::dispatch(std::string_view name, std::string_view package_name) const {
  std::vector<std::string> order = {project.own().name, std::string(package_name)};
  if (package_name.empty()) order = {package.name, project.own().name, std::string(kDbt)};
  for (const DataNode* rule : project.own().settings->root()["dispatch"].items) {
    if ((*rule)["macro_namespace"].text == package_name) order = (*rule)["search_order"].texts();
  }
  for (const std::string& searched : order) {
    const Package* holder = project.package(searched);
    if (holder == nullptr && searched != kDbt) continue;
    const Macros& macros = searched == kDbt ? builtin_macros() : project.macros(*holder);
    for (const char* prefix : {"bigquery__", "default__"}) {
      if (std::optional<Value> macro = macro_in(macros, prefix + std::string(name))) return macro;
    }
  }
  return std::nullopt;
}

Value Context::look_up(std::string_view name) {
  if (phase >= Phase::kParse && name == kConstantMacro) return constant_macro(*this);
  std::optional<Value> value;
  if (phase >= Phase::kParse) value = macro_in(project.macros(package), name);
  if (phase >= Phase::kParse && !value) value = macro_in(project.macros(project.own()), name);
  if (!value) value = setting_named(name, *this);
  if (value || phase < Phase::kParse) return value.value_or(Value::hole(name));
  if (name == kDbt || name == "builtins") {
    return Value::make<Namespace>(name, [this](std::string_view member) {
      const std::optional<Value> setting = setting_named(member, *this);
      return setting ? setting : dbts_own(member, *this);
    });
  }
  if (std::optional<Value> own = dbts_own(name, *this)) return *own;
  if (const Package* named = project.package(name)) return namespace_of(name, project.macros(*named));
  if (name == "dbt_utils") {
    undefined.emplace_back(name);
    return namespace_of(name, stand_in_utils());
  }
  // A package's macro may call its neighbours by their bare names.
  for (const Package* other : project.packages()) {
    if (std::optional<Value> macro = macro_in(project.macros(*other), name)) return *macro;
  }
  undefined.emplace_back(name);
  return {};
}

Value Context::find(std::string_view name, Evaluator& /*evaluator*/) {
  if (tests_the_run(name)) run_test_ = name;
  auto found = known_.find(name);
  if (found == known_.end()) found = known_.emplace(name, look_up(name)).first;
  return found->second.is_undefined() ? jinja::Undefined{name} : found->second;
}

const jinja::Stencils* Context::stencils() {
  return phase >= Phase::kParse ? &project.macros(package).stencils : nullptr;
}

void Context::note_test_of(const jinja::Object& object, std::string_view tag) {
  if (phase != Phase::kRun || uncalled_test || !tests_the_run(object.text())) return;
  const ModelText& text = project.text_of(*model);
  const auto is_in_model = [&text](std::string_view part) {
    return !part.empty() && lies_within(part, text.file->text());
  };
  uncalled_test = {ConfigFault::Kind::kUncalledTest, is_in_model(tag) ? tag : first_line(*model, text),
                   object.text()};
  if (is_in_model(run_test_)) uncalled_test->at = run_test_;
}

Value object_value(std::string_view name, jinja::Dict attributes, jinja::Function function) {
  return Value::make<PlainObject>(name, std::move(attributes), std::move(function));
}

Value rendered_value(const DataNode& node, const SourcePtr& file, Context& context,
                     jinja::VariantSearch& variants) {
  try {
    Evaluator evaluator(context, variants);
    evaluator.reads_yaml = true;
    return anchored(value_of(node, &evaluator), file->text(), node.source);
  } catch (const jinja::SyntaxError& error) {
    context.project.files.report(file, {jinja::describe(error), error.where, !error.past_limit});
    return Value::hole("broken_template");
  }
}

}  // namespace prunelint::dbt
