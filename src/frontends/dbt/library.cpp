// The rest of what dbt offers a template. Whatever would ask the warehouse gives a hole.
#include <algorithm>
#include <array>
#include <utility>

#include "frontends/dbt/context.h"
#include "frontends/dbt/installed_macros.h"
#include "frontends/dbt/project.h"
#include "frontends/jinja/library.h"
#include "frontends/jinja/spelling.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using jinja::Call;
using jinja::Evaluator;
using jinja::function_value;
using jinja::Value;

constexpr auto kSilent = std::to_array<std::string_view>(
    {"log", "print", "debug", "store_result", "store_raw_result", "noop_statement"});
constexpr auto kChanges = std::to_array<std::string_view>(
    {"delete", "insert", "merge", "truncate", "update", "begin", "declare", "call"});

constexpr auto kUnknowns =
    std::to_array<std::string_view>({"graph", "invocation_id", "thread_id", "selected_resources", "context",
                                     "dbt_metadata_envs", "invocation_args_dict"});

template <size_t Count>
bool is_among(std::string_view name, const std::array<std::string_view, Count>& names) {
  return std::ranges::find(names, name) != names.end();
}

Value giving(std::string_view name, std::optional<Value> result) {
  return function_value(
      name, [result = std::move(result)](Evaluator& /*evaluator*/, const Call& /*call*/) { return result; });
}

// Makes a function that returns `while_parsing` while dbt parses, and a hole when dbt runs.
Value query(std::string_view name, const Context& context, Value while_parsing) {
  return giving(name,
                context.phase == Phase::kParse ? std::optional(std::move(while_parsing)) : std::nullopt);
}

void note_if_it_changes_rows(const Value& sql, const Evaluator& evaluator, Context& context) {
  const DerivedText text = jinja::text_of(sql);
  if (context.phase != Phase::kRun || !changes_rows(text.text())) return;
  context.changes.push_back(
      text.anchored(context.project.text_of(*context.model).file->text(), evaluator.current_tag()));
}

Value sender(std::string_view name, Context& context) {
  return function_value(
      name, [&context, takes_block = name == "statement"](Evaluator& evaluator, const Call& call) -> Value {
        const Value sql =
            takes_block ? evaluator.call(call.get(std::string_view::npos, "caller"), {}) : call.get(0, "sql");
        note_if_it_changes_rows(sql, evaluator, context);
        SentQuery query{
            takes_block ? name_part(call.get(0, "name")) : "", {}, std::string(jinja::text_of(sql).text())};
        // Equal labels are equal values, in any template.
        query.marker = formatted("query_{:06x}", hash_name(query.sql) >> 40);
        const Value result =
            context.phase == Phase::kParse ? Value(jinja::None()) : Value::hole(query.marker);
        context.queries.push_back(std::move(query));
        return takes_block ? Value::of_text("") : result;
      });
}

Value result_loader(const Context& context) {
  return function_value(
      "load_result", [&context](Evaluator& /*evaluator*/, const Call& call) -> std::optional<Value> {
        if (context.phase == Phase::kParse) return jinja::None();
        const auto sent = std::ranges::find(context.queries.rbegin(), context.queries.rend(),
                                            name_part(call.get(0, "name")), &SentQuery::name);
        return sent != context.queries.rend() ? std::optional(Value::hole(sent->marker)) : std::nullopt;
      });
}

std::optional<Value> named_relation(Evaluator& /*evaluator*/, const Call& call) {
  return relation_value({name_part(call.get(0, "database")), name_part(call.get(1, "schema")),
                         name_part(call.get(2, "identifier"))});
}

Value as_set(Evaluator& evaluator, const Call& call) {
  return jinja::apply_filter(
      evaluator, "list", jinja::apply_filter(evaluator, "unique", call.get(0), {{Value::of_bool(true)}}), {});
}

std::optional<Value> outside_transaction(Evaluator& /*evaluator*/, const Call& call) {
  jinja::Dict hook;
  hook.set("sql", call.get(0, "sql"));
  hook.set("transaction", Value::of_bool(false));
  return Value::of(std::move(hook));
}

std::optional<Value> first_argument(Evaluator& /*evaluator*/, const Call& call) { return call.get(0); }

Value adapter(const Context& context) {
  jinja::Dict methods;
  methods.set("dispatch",
              function_value("adapter.dispatch", [&context](Evaluator& /*evaluator*/, const Call& call) {
                return context.dispatch(call.get(0, "macro_name").characters(),
                                        call.get(1, "macro_namespace").characters());
              }));
  methods.set("type", giving("adapter.type", Value::of_text("bigquery")));
  methods.set("quote", function_value("adapter.quote", [](Evaluator& /*evaluator*/, const Call& call) {
                return jinja::operate("~",
                                      jinja::operate("~", Value::of_text("`"), call.get(0, "identifier")),
                                      Value::of_text("`"));
              }));
  // Relations are assumed to exist, because that is the case whose statement is judged.
  methods.set("get_relation", context.phase == Phase::kParse
                                  ? giving("adapter.get_relation", jinja::None())
                                  : function_value("adapter.get_relation", named_relation));
  methods.set("get_columns_in_relation",
              query("adapter.get_columns_in_relation", context, Value::of_list({})));
  return object_value("adapter", std::move(methods));
}

Value exceptions(Context& context) {
  jinja::Dict methods;
  methods.set("warn", giving("exceptions.warn", Value::of_text("")));
  for (const char* name :
       {"raise_compiler_error", "raise_not_implemented", "raise_database_error", "raise_fail_fast_error"}) {
    methods.set(name, function_value(name, [&context](Evaluator& /*evaluator*/, const Call& /*call*/) {
                  context.raised = true;
                  return Value::of_text("");
                }));
  }
  return object_value("exceptions", std::move(methods));
}

Value flags() {
  jinja::Dict known;
  known.set("FULL_REFRESH", Value::of_bool(false));
  known.set("EMPTY", Value::of_bool(false));
  known.set("WHICH", Value::of_text(DerivedText("run", {}, std::make_shared<Setting>())));
  return object_value("flags", std::move(known));
}

Value api() {
  jinja::Dict relation;
  relation.set("create", function_value("api.Relation.create", named_relation));
  jinja::Dict classes;
  classes.set("Relation", object_value("api.Relation", std::move(relation)));
  return object_value("api", std::move(classes));
}

std::optional<Value> render(Evaluator& evaluator, const Call& call) {
  try {
    return evaluator.render_string(jinja::text_of(call.get(0)));
  } catch (const jinja::SyntaxError&) {
    return std::nullopt;
  }
}

}  // namespace

// The literal that it gives prunes as a variable does which is declared before any hook.
Value constant_macro(Context& context) {
  return function_value(
      kConstantMacro, [&context](Evaluator& evaluator, const Call& call) -> std::optional<Value> {
        const DerivedText query =
            jinja::text_of(evaluator.call(call.get(std::string_view::npos, "caller"), {}));
        const std::string_view tag = evaluator.current_tag();
        if (context.first_constant.empty()) context.first_constant = tag;
        const std::string_view kind = context.config->word("materialized", "view");
        // A view's text is used in other models' scripts, which have no such variable.
        if (context.phase != Phase::kRun || kind == "view" || kind == "ephemeral") return std::nullopt;
        const std::string name = formatted("{}_{}", kConstantMacro, context.changes.size());
        DerivedText declaration(formatted("declare {} default (", name), tag);
        declaration.copy_from(query.anchored(context.project.text_of(*context.model).file->text(), tag));
        declaration.substitute("\n)", tag);
        context.changes.push_back(std::move(declaration));
        return Value::of_text(DerivedText("(" + name + ")", tag));
      });
}

bool changes_rows(std::string_view sql) { return is_among(lower_case(first_token(sql)), kChanges); }

std::optional<Value> library_name(std::string_view name, Context& context) {
  if (name == "return") return jinja::return_function();
  if (name == "adapter") return adapter(context);
  if (name == "exceptions") return exceptions(context);
  if (name == "flags") return flags();
  if (name == "api") return api();
  if (name == "render") return function_value(name, render);
  if (name == "tojson")
    return function_value(name, [](Evaluator& evaluator, const Call& call) {
      return jinja::apply_filter(evaluator, "tojson", call.get(0), {});
    });
  if (name == "set") return function_value(name, as_set);
  if (name == "run_query" || name == "statement") return sender(name, context);
  if (name == "load_result") return result_loader(context);
  if (name == "load_relation" || name == "load_cached_relation")
    return context.phase == Phase::kParse ? giving(name, jinja::None())
                                          : function_value(name, first_argument);
  if (name == "in_transaction") return function_value(name, first_argument);
  if (name == "before_begin" || name == "after_commit") return function_value(name, outside_transaction);
  if (is_among(name, kSilent)) return giving(name, Value::of_text(""));
  return is_among(name, kUnknowns) ? std::optional(Value::hole(name)) : std::nullopt;
}

}  // namespace prunelint::dbt
