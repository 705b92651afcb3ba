#include "frontends/dataform/units.h"

#include <utility>

#include "analysis/facts/evidence.h"
#include "frontends/dataform/advice.h"
#include "frontends/overrule.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dataform {
namespace {

using Shape = Build::Shape;

ConfigFault fault(ConfigFault::Kind kind, std::string_view at, std::string message, std::string label,
                  std::string advice) {
  return {kind, at, std::move(message), std::move(label), {Safety::kManual, std::move(advice)}};
}

std::vector<ConfigFault> refusals(const Build& build) {
  std::vector<ConfigFault> faults;
  const Action& action = build.action;
  const auto add = [&](std::string_view key, const std::string& cause, std::string advice) {
    faults.push_back(fault(ConfigFault::Kind::kInvalid, build.config.place(key),
                           cause + ", so Dataform refuses the action", "refused", std::move(advice)));
  };
  if (build.shape == Shape::kOther) return faults;
  for (const auto& [key, value] : {std::pair{std::string_view("uniqueKey"), &(*action.config)["uniqueKey"]},
                                   {kPredicatesKey, &action.option(kPredicatesKey)}}) {
    if (!value->text.empty() && value->kind == DataNode::Kind::kText)
      add(key, formatted("`{}` must be an array", key), "put it in brackets");
  }
  if (!action.option(kFilterKey).text.empty() && !action.option(kPredicatesKey).items.empty())
    add(kFilterKey, "`updatePartitionFilter` and `incrementalPredicates` are both set", "keep one of them");
  if (const std::string& key = (*action.config)["misspeltKey"].text; !key.empty())
    add(key, formatted("there is no setting `{}`", excerpt(key)), "correct its spelling");
  for (const std::string& predicate :
       build.shape == Shape::kMerge ? action.option(kPredicatesKey).texts() : std::vector<std::string>()) {
    const std::string column = ambiguous_column(predicate, build.pre_operations.text());
    if (column.empty()) continue;
    faults.push_back(fault(
        ConfigFault::Kind::kInvalid, build.config.place(kPredicatesKey),
        formatted(
            "`{}` is on both sides of the MERGE, so it is ambiguous in a predicate, and the MERGE fails",
            excerpt(column)),
        "this gets no alias", formatted("write `DATAFORM_DEST.{}`", excerpt(column))));
  }
  if (build.shape == Shape::kOverwrite && action.option("partitionBy").text.empty())
    add("incrementalStrategy", "INSERT_OVERWRITE needs `partitionBy`", "add `partitionBy`");
  if (build.shape == Shape::kAppend && (*action.config)["incrementalStrategy"].text == "MERGE")
    add("incrementalStrategy", "MERGE needs a `uniqueKey`", "add `uniqueKey`");
  return faults;
}

void add_ignored_filters(const Build& build, std::vector<ConfigFault>& faults) {
  const bool asserts_key = (*build.action.config)["assertsKey"].truth;
  for (const std::string_view key : {kFilterKey, kPredicatesKey}) {
    const std::vector<std::string> texts = build.action.option(key).texts();
    if (build.shape != Shape::kAppend || texts.empty() || trim(texts[0]).empty()) continue;
    faults.push_back(
        fault(ConfigFault::Kind::kIgnored, build.config.place(key),
              formatted("`{}` never reaches the statement: without a `uniqueKey`, Dataform appends{}", key,
                        asserts_key ? ", and `assertions.uniqueKey` is only a test" : ""),
              "ignored", "add `uniqueKey` beside `type` to merge, or remove this"));
  }
}

Unit misspelt_config_unit(const Source& source) {
  const std::string_view opener = source.sqlx->misspelt_config;
  Unit unit{std::make_shared<SourceMap>(source.file)};
  unit.faults = {{ConfigFault::Kind::kInvalid,
                  opener,
                  "Dataform knows a config block only as `config {`, so it runs this file as a plain "
                  "operation, which fails",
                  "this needs exactly one space",
                  {Safety::kUnsafe, "write `config {`", "the config is meant to apply"}}};
  unit.faults[0].rewrite.edits = {{opener, "config {"}};
  return unit;
}

bool interpret(const Build& build, StatementFacts& facts) {
  facts.framework = Framework::kDataform;
  // JavaScript that was run with other vars, or text that cannot be found in the source, is no proof of a
  // slip.
  if (facts.is_syntax_error && !build.map->is_copied(facts.problem_span)) blame_template(facts);
  if (!facts.problem.empty()) return true;
  if (lies_within(facts.keyword, build.plumbing)) return false;
  const bool is_main = lies_within(facts.keyword, build.main) && facts.target() != nullptr;
  for (Read& read : facts.reads) {
    if (!is_main || read.role == Role::kSource) advise_on_own_sql(build, read.rewrite);
  }
  if (facts.load) {
    for (std::optional<WindowConflict>* conflict :
         {&facts.load->duplicates, &facts.load->loss, &facts.load->partial_partition}) {
      if (*conflict && (!is_main || (*conflict)->shape != WindowConflict::Shape::kKeyedMerge))
        advise_on_own_sql(build, (*conflict)->rewrite);
    }
  }
  if (is_main && !build.judged) {
    overrule(facts.reads[0], Verdict::kUnknown, evidence::kForeignStatement);
    facts.load.reset();
  } else if (is_main) {
    advise_on_target(build, facts);
  }
  if (build.body.trust < Trust::kWhole && (is_main || lies_within(build.query, facts.source)))
    doubt_sources(facts);
  return true;
}

}  // namespace

Variants action_units(const Sources& sources, const Graph& graph, const Action& action,
                      const Declarations& tables) {
  const Source& source = *action.source;
  if (action.texts == nullptr || (*action.config)["disabled"].truth) return {};
  if (source.sqlx && source.sqlx->config.empty() && !source.sqlx->misspelt_config.empty())
    return {misspelt_config_unit(source)};

  const auto build =
      std::make_shared<Build>(Build{action, ConfigText(sources, graph, action), shape_of(action)});
  Unit unit{build->map = std::make_shared<SourceMap>(source.file), {}, action.name()};
  unit.map->add_file(build->config.other_file());
  build->pre_operations = text_of(graph, action, Section::kPreOperations, build->config);
  DerivedText query = text_of(graph, action, Section::kQuery, build->config);
  build->body =
      action.kind == Action::Kind::kOperations ? Body{std::move(query)} : readable_body(std::move(query));

  if (build->body.problem) unit.problems.push_back(*build->body.problem);

  unit.faults = refusals(*build);
  build->judged = unit.faults.empty();
  if (build->judged) add_ignored_filters(*build, unit.faults);
  if (build->judged && build->shape >= Shape::kMerge && !trim(action.option(kFilterKey).text).empty()) {
    build->filter = build->config.traced(kFilterKey);
    build->fault =
        pasting_fault(build->filter.text(), build->pre_operations.text(), build->shape == Shape::kMerge);
  }
  write_script(graph, *build);
  unit.script = build->script->text();
  unit.tables = [&tables](std::string_view key) { return tables.find(key); };
  unit.interpret = [build](StatementFacts& facts) { return interpret(*build, facts); };
  unit.may_edit = graph.is_from_source;
  if (action.kind != Action::Kind::kOperations || action.call.data() != nullptr)
    unit.extent = build->config.extent();
  return {std::move(unit)};
}

}  // namespace prunelint::dataform
