// Implements the template names that concern the model being rendered, such as `config` and `this`.
#include <algorithm>
#include <utility>

#include "frontends/dbt/context.h"
#include "frontends/dbt/data_values.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/project.h"
#include "frontends/jinja/operations.h"
#include "frontends/jinja/spelling.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using jinja::Call;
using jinja::Evaluator;
using jinja::Expr;
using jinja::Value;

// The value of a key among the arguments of config(), or in the dict that is written as one.
const Expr* written_value(const Expr& call, std::string_view key) {
  for (const Expr& argument : call.children) {
    if (argument.lead == key) return &argument;
    const bool is_spelled_out =
        argument.kind == Expr::Kind::kDict && (argument.lead.empty() || argument.lead == "**");
    for (size_t i = 0; is_spelled_out && i < argument.children.size(); i += 2) {
      if (argument.children[i].constant.characters() == key) return &argument.children[i + 1];
    }
  }
  return nullptr;
}

void record(Context& context, std::string_view tag, const Value& key, const Value& value, const Expr* call) {
  const SourcePtr& file = context.project.text_of(*context.model).file;
  const std::string_view origin = origin_of(key);
  const std::string_view at = origin.data() != nullptr && lies_within(origin, file->text()) ? origin : tag;
  ConfigEntry entry{std::string(key.characters()), anchored(value, file->text(), at), Layer::kInline, at,
                    file};
  entry.tag = tag;
  if (call != nullptr && lies_within(call->source, file->text())) {
    entry.call = call;
    entry.written = written_value(*call, entry.key);
  }
  if (!jinja::is_known(key)) context.configured.in_doubt = true;
  context.configured.add(std::move(entry));
}

Value configure(Context& context, const Evaluator& evaluator, const Call& call) {
  for (const Value& given : call.positional) {
    const jinja::Dict* dict = given.dict();
    if (dict == nullptr || !dict->rest.empty()) context.configured.in_doubt = true;
    for (size_t i = 0; dict != nullptr && i < dict->entries.size(); ++i) {
      const Value& key = dict->entries[i].first;
      record(context, evaluator.current_tag(), key, jinja::item_at(given, key), call.written);
    }
  }
  for (const auto& [key, value] : call.keywords)
    record(context, evaluator.current_tag(), key, value, call.written);
  if (call.has_unknown_spread) context.configured.in_doubt = true;
  return Value::of_text("");
}

Value value_set_by(const ConfigEntry& entry) {
  return entry.value.is_undefined() && entry.node != nullptr ? value_of(*entry.node)
                                                             : jinja::deep_copy(entry.value);
}

// `meta` adds up key by key, where any other setting replaces the one before.
Value configured_value(const Context& context, std::string_view key) {
  const ConfigEntry* strongest = context.config->find(key);
  if (strongest == nullptr) return {};
  if (key != "meta") return value_set_by(*strongest);
  jinja::Dict meta;
  for (const ConfigEntry& entry : context.config->entries) {
    const Value value = entry.key == key ? value_set_by(entry) : Value();
    if (value.unknown() != nullptr) return value;
    if (value.dict() == nullptr) continue;
    for (const auto& [name, member] : value.dict()->entries) meta.set(name, member);
  }
  return Value::of(std::move(meta));
}

Value config_object(Context& context) {
  const auto getter = [&context](bool in_meta) {
    return jinja::function_value(
        "config.get", [&context, in_meta](Evaluator& /*evaluator*/, const Call& call) -> Value {
          if (context.phase == Phase::kParse) return Value::of_text("");
          const Value& key = call.get(0, "name");
          context.settings_read.emplace_back(key.characters());
          Value value = configured_value(context, in_meta ? "meta" : key.characters());
          if (in_meta && !value.is_absent()) value = jinja::item_at(value, key);
          if (value.is_absent()) value = call.get(1, "default");
          if (value.is_undefined()) value = jinja::None();
          // config.get is empty while dbt parses, so only keys that shape the statement keep a formula.
          if (!shapes_statement(key.characters())) value.setting = jinja::unsettled_setting(value);
          return value;
        });
  };
  jinja::Dict methods;
  // As in `config.incremental_strategy == 'merge'`.
  for (const char* key :
       {"materialized", "incremental_strategy", "unique_key", "partition_by", "cluster_by"}) {
    const Value value = context.phase == Phase::kRun ? configured_value(context, key) : Value();
    methods.set(key, value.is_undefined() ? jinja::None() : value);
  }
  for (const char* name : {"get", "require"}) methods.set(name, getter(false));
  for (const char* name : {"meta_get", "meta_require"}) methods.set(name, getter(true));
  methods.set("set", jinja::function_value("config.set", [&context](Evaluator& evaluator, const Call& call) {
                record(context, evaluator.current_tag(), call.get(0), call.get(1), nullptr);
                return Value::of_text("");
              }));
  return object_value("config", std::move(methods), [&context](Evaluator& evaluator, const Call& call) {
    return configure(context, evaluator, call);
  });
}

Value relation_to(const Identity& identity, Context& context) {
  context.references.emplace(identity.relation.key(), &identity);
  if (context.config->word("incremental_strategy") != "microbatch" || identity.event_time.empty())
    return relation_value(identity.relation);
  return relation_value(
      identity.relation,
      formatted("(select * from {0} where cast({1} as timestamp) >= timestamp_trunc(timestamp('{{{{ "
                "batch.start }}}}'), {2}) and "
                "cast({1} as timestamp) < timestamp_trunc(timestamp('{{{{ batch.end }}}}'), {2}))",
                identity.relation.sql(), identity.event_time, context.config->word("batch_size", "day")));
}

bool names_are_known(const Call& call) {
  return !call.positional.empty() && std::ranges::all_of(call.positional, [](const Value& name) {
    return name.text() != nullptr && jinja::is_known(name);
  });
}

// While dbt parses, `ref` and `source` only note what is named, and give the model itself.
std::optional<Value> ref(Context& context, const Call& call) {
  if (context.phase == Phase::kParse) return relation_value(context.self);
  if (!names_are_known(call)) return std::nullopt;
  const Value& version = call.get(std::string_view::npos, "v").is_absent()
                             ? call.get(std::string_view::npos, "version")
                             : call.get(std::string_view::npos, "v");
  const Reference reference{call.positional.back().characters(),
                            call.positional.size() > 1 ? call.positional[0].characters() : "",
                            name_part(version)};
  return relation_to(referenced_model(context.project, context.package, reference), context);
}

std::optional<Value> source(Context& context, const Call& call) {
  if (context.phase == Phase::kParse) return relation_value(context.self);
  const Call names{{call.get(0, "source_name"), call.get(1, "table_name")}};
  if (!names_are_known(names)) return std::nullopt;
  return relation_to(
      source_identity(context.project, names.positional[0].characters(), names.positional[1].characters()),
      context);
}

bool is_incremental(Context& context) {
  context.asks_if_incremental = true;
  return context.phase == Phase::kRun && !context.is_first_build &&
         context.config->word("materialized") == "incremental" && !context.config->is_on("full_refresh");
}

}  // namespace

Value node_value(const Project& project, const Model& model, const Relation& relation, const Config& config) {
  jinja::Dict settings{{}, "model.config"};
  settings.set("materialized", Value::of_text(config.word("materialized", "view")));
  std::vector<Value> tags;
  jinja::Dict meta;
  for (const ConfigEntry& entry : config.entries) {
    const bool is_plain_yaml = entry.value.is_undefined() && entry.node != nullptr &&
                               entry.node->source.find("{{") == std::string_view::npos;
    Value value = is_plain_yaml ? value_of(*entry.node) : jinja::deep_copy(entry.value);
    if (value.is_undefined()) value = Value::hole("model.config." + entry.key);
    // Tags and meta add up, where any other setting replaces the one before.
    if (entry.key == "tags") std::ranges::copy(items_in(value), std::back_inserter(tags));
    for (size_t index = 0;
         entry.key == "meta" && value.dict() != nullptr && index < value.dict()->entries.size(); ++index)
      meta.set(value.dict()->entries[index].first, value.dict()->entries[index].second);
    if (!shapes_statement(entry.key)) value.setting = jinja::unsettled_setting(value);
    if (entry.key != "materialized") settings.set(entry.key, std::move(value));
  }
  settings.set("tags", Value::of_list(tags));
  settings.set("meta", Value::of(meta));
  const Version version = version_of(project, model);
  std::vector<Value> fqn = {Value::of_text(model.package->name)};
  for (const std::string& folder : model.folders) fqn.push_back(Value::of_text(folder));
  fqn.push_back(Value::of_text(version.name));
  if (version.is_set()) fqn.push_back(Value::of_text("v" + version.number->text));
  const std::string_view kind = model.kind == Model::Kind::kSeed
                                    ? "seed"
                                    : (model.kind == Model::Kind::kSnapshot ? "snapshot" : "model");
  jinja::Dict node{{}, "model"};
  node.set("name", Value::of_text(version.name));
  node.set("tags", Value::of_list(std::move(tags)));
  node.set("meta", Value::of(std::move(meta)));
  node.set("alias", Value::of_text(relation.table));
  node.set("version", version.is_set() ? value_of(*version.number) : jinja::None());
  node.set("resource_type", Value::of_text(kind));
  node.set("package_name", Value::of_text(model.package->name));
  node.set("unique_id", Value::of_text(formatted("{}.{}.{}", kind, model.package->name, model.name)));
  node.set("original_file_path", Value::of_text(model.path));
  std::string path;
  for (const std::string& folder : model.folders) path += folder + "/";
  node.set("path", Value::of_text(path + model.path.substr(model.path.rfind('/') + 1)));
  node.set("fqn", Value::of_list(std::move(fqn)));
  node.set("config", Value::of(std::move(settings)));
  return Value::of(std::move(node));
}

std::optional<Value> model_name(std::string_view name, Context& context) {
  const auto function = [&](auto body) {
    return jinja::function_value(
        name, [&context, body](Evaluator& /*evaluator*/, const Call& call) { return body(context, call); });
  };
  if (name == "config") return config_object(context);
  if (name == "ref") return function(ref);
  if (name == "source") return function(source);
  if (name == "this") return relation_value(context.self);
  if (name == "execute") return Value::of_bool(context.phase == Phase::kRun);
  if (name == "model") return node_value(context.project, *context.model, context.self, *context.config);
  if (name == "schema" || name == "database") return jinja::attribute_of(relation_value(context.self), name);
  if (name == "is_incremental")
    return function([](Context& in, const Call& /*call*/) { return Value::of_bool(is_incremental(in)); });
  if (name == "should_full_refresh")
    return function([](const Context& in, const Call& /*call*/) {
      return Value::of_bool(in.is_first_build || in.config->is_on("full_refresh"));
    });
  return std::nullopt;
}

}  // namespace prunelint::dbt
