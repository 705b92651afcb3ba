#include "frontends/dataform/advice.h"

#include <algorithm>
#include <utility>

#include "analysis/facts/evidence.h"
#include "frontends/dataform/tracer.h"
#include "frontends/overrule.h"
#include "frontends/respell.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dataform {
namespace {

using Shape = Build::Shape;

std::string one_line(std::string_view sql) { return excerpt(sql, sql.size()); }

size_t varying_bytes(const Build& build, std::string_view part) {
  const DerivedText slice = build.script->slice(part);
  size_t bytes = 0;
  for (const DerivedText::Piece& piece : slice.pieces())
    bytes += piece.setting ? slice.text_of(piece).size() : 0;
  return bytes;
}

// Any other JavaScript may give the query other rows in another run.
void add_script_condition(const Build& build, Rewrite& rewrite) {
  size_t accounted = 0;
  for (const std::string_view expression : rewrite.basis.expressions)
    accounted += lies_within(expression, build.query) ? varying_bytes(build, expression) : 0;
  const bool is_script = build.action.call.data() != nullptr;
  const auto is_in_bound = [&](std::string_view placeholder) {
    return std::ranges::any_of(rewrite.basis.expressions, [&](std::string_view expression) {
      const std::optional<Location> place = build.map->locate(expression);
      return place && lies_within(placeholder, place->file->slice(place->span));
    });
  };
  if (is_script || !std::ranges::all_of(open_placeholders(*build.action.source), is_in_bound) ||
      varying_bytes(build, build.query) > (rewrite.basis.united ? 0 : accounted))
    add_condition(rewrite, "the action's other JavaScript keeps its rows inside this window");
}

// A bound of that type on the bare column shows what `DATE(column)` leaves open.
Type column_type(const Read& target, const Rewrite& rewrite) {
  Type type = target.layout->partition_type();
  for (const std::string_view expression : rewrite.basis.expressions) {
    const std::string word =
        lower_case(expression.substr(same_name(expression.substr(0, 8), "current_") ? 8 : 0, 9));
    if (type == Type::kUnknown && word == "timestamp") type = Type::kTimestamp;
    if (type == Type::kUnknown && word.starts_with("datetime")) type = Type::kDatetime;
  }
  return type;
}

void keep_edits(Rewrite& rewrite, Edits edits, const std::string& condition) {
  rewrite.edits = std::move(edits);
  if (!condition.empty()) add_condition(rewrite, condition);
  if (rewrite.edits.empty()) rewrite.withhold_edits();
}

std::string variable_recipe(const std::string& declaration, const std::string& setting) {
  return formatted("{}\npre_operations {{\n  {}\n}}", setting, declaration);
}

// The index of the predicate that is the whole of a test; past the end if none is.
size_t predicate_that_is(const Build& build, std::string_view test) {
  const auto is_it = [test](std::string_view predicate) {
    return lies_within(trim(predicate), test) && test.size() <= predicate.size() + 2;
  };
  return static_cast<size_t>(std::ranges::find_if(build.predicates, is_it) - build.predicates.begin());
}

void advise_on_bound(const Build& build, const Read& target, Rewrite& rewrite) {
  const bool adds = !rewrite.basis.step.empty();
  const std::optional<DerivedText> predicate =
      rewrite.edits.empty() ? std::nullopt : respelled(rewrite, *build.script);
  const DerivedText shown = predicate.value_or(DerivedText(one_line(rewrite.predicate)));
  const std::string_view replaced =
      adds || rewrite.edits.empty() ? std::string_view() : rewrite.edits[0].replaced;
  const std::optional<PortableFilter> filter =
      build.predicates.empty() ? portable_filter(shown, column_type(target, rewrite), build.body.upper_case)
                               : std::nullopt;
  const bool takes_filter =
      adds ? build.pasted_filter.empty() : replaced.size() == build.pasted_filter.size();

  std::string setting = formatted("{}: [{}]", kPredicatesKey, js_string(shown));
  std::string step = formatted("add `{}` to `{}`", js_string(shown), kPredicatesKey);
  Edits edits;
  if (filter) {
    setting = formatted("{}: {}", kFilterKey, js_string(filter->text));
    step = formatted("{} `{}`", takes_filter ? "set" : "make the filter start as in", setting);
    if (predicate && takes_filter) edits = build.config.set_filter(filter->text);
  } else if (const size_t index = adds ? build.predicates.size() : predicate_that_is(build, replaced);
             predicate && (adds || index < build.predicates.size())) {
    edits = build.config.set_predicate(index, *predicate);
  }
  if (adds) {
    rewrite.advice.replace(rewrite.advice.find(rewrite.basis.step), rewrite.basis.step.size(), step);
  } else if (filter) {
    rewrite.advice = step + ", or change the source's window to match";
  }
  if (!rewrite.edits.empty() && !predicate)
    rewrite.advice += ", with the JavaScript that gives the source's window";
  rewrite.snippet = rewrite.declaration.empty() ? "" : variable_recipe(rewrite.declaration, setting);
  keep_edits(rewrite, std::move(edits), filter ? filter->condition : "");
  if (!rewrite.edits.empty()) add_script_condition(build, rewrite);
}

void advise_on_merge(const Build& build, Read& target) {
  Rewrite& rewrite = target.rewrite;
  if (target.cost_rule == CostRule::kUnpartitioned) {
    give(rewrite,
         "if the table is large, add `partitionBy` on a date that never changes for a key, or `clusterBy` on "
         "the key, and run a full refresh");
  } else if (rewrite.basis.lifts_subquery) {
    const std::optional<PortableFilter> filter = portable_filter(
        DerivedText(one_line(rewrite.predicate)), target.layout->partition_type(), build.body.upper_case);
    give(rewrite, "put the subquery's value in a variable of `pre_operations`, which counts as a constant",
         variable_recipe(rewrite.declaration,
                         formatted("{}: {}", kFilterKey,
                                   js_string(filter ? filter->text : DerivedText(rewrite.predicate)))));
  } else if (rewrite.predicate.empty()) {
    rewrite.snippet.clear();
    rewrite.withhold_edits();
  } else {
    advise_on_bound(build, target, rewrite);
  }
}

// The same test in a form that survives pasting, or else the source's window.
Rewrite repair(const Build& build, const Read& target) {
  const std::optional<PortableFilter> same =
      portable_filter(build.filter, target.layout->partition_type(), build.body.upper_case);
  const bool has_placeholder = build.filter.text().find("${") != std::string_view::npos;
  Rewrite rewrite{Safety::kUnsafe,
                  "write the filter with its bare column first, once, with no alias and no OR"};
  if (has_placeholder) {
    give(rewrite,
         "put the string in backticks; it sees includes and `dataform.projectConfig.vars`, but not the "
         "file's `js` block");
  } else if (same && (same->is_exact || build.shape == Shape::kMerge)) {
    rewrite.advice = formatted("set `{}: {}`", kFilterKey, js_string(same->text));
    rewrite.condition = "the filter covers every row that the batch matches";
    keep_edits(rewrite, build.config.set_filter(same->text), same->condition);
  } else if (build.shape == Shape::kMerge && !target.rewrite.edits.empty() &&
             is_or_on(build.filter.text(), target.column, build.pre_operations.text())) {
    rewrite = target.rewrite;
    add_condition(rewrite, "the filter is meant to be the source's window");
  } else {
    rewrite.advice += ", or move it to `incrementalPredicates`";
    rewrite.withhold_edits();
  }
  return rewrite;
}

}  // namespace

void advise_on_target(const Build& build, StatementFacts& facts) {
  Read& target = facts.reads[0];
  if (lies_within(build.match, target.span)) target.span = build.match;
  std::optional<WindowConflict> none;
  std::optional<WindowConflict>& duplicates = facts.load ? facts.load->duplicates : none;
  if (build.shape == Shape::kMerge) {
    advise_on_merge(build, target);
    if (duplicates && duplicates->shape == WindowConflict::Shape::kKeyedMerge)
      advise_on_bound(build, target, duplicates->rewrite);
  } else if (build.shape == Shape::kOverwrite) {
    give(target.rewrite, "partition on a DATE or a TIMESTAMP, whose `partitionBy` prunes");
    if (duplicates)
      give(duplicates->rewrite,
           "remove the filter: under INSERT_OVERWRITE it only narrows what is deleted, not what is inserted");
  } else if (build.shape == Shape::kOther) {
    give(facts.incremental_form,
         "make it `type: \"incremental\"`: in `pre_operations`, keep the newest date in a variable and "
         "delete from it on, and filter the query likewise");
  }
  if (!build.fault) return;
  const std::string_view at = build.config.place(kFilterKey);
  facts.faults.push_back({ConfigFault::Kind::kBrokenFilter, at, build.fault->message, build.fault->label,
                          repair(build, target)});
  overrule(target, build.fault->is_valid_sql ? Verdict::kFull : Verdict::kUnknown,
           build.fault->is_valid_sql ? evidence::kOrBranch : evidence::kRefusedFilter);
}

void advise_on_own_sql(const Build& build, Rewrite& rewrite) {
  const bool is_table = build.action.kind != Action::Kind::kOperations;
  if (rewrite.basis.lifts_subquery && is_table && !rewrite.basis.expressions.empty()) {
    const std::string value = one_line(as_written(*build.map, rewrite.basis.expressions[0]));
    give(rewrite, "put the subquery's value in a variable of `pre_operations`, which counts as a constant",
         formatted("pre_operations {{\n  declare {} default (${{when(incremental(), `select {}`, `select "
                   "<the first value to load>`)}});\n}}\n... {}",
                   rewrite.basis.variable, value, one_line(rewrite.predicate)));
  }
  if (rewrite.edits.empty()) return;
  const auto is_own_text = [&build](std::string_view expression) {
    return build.map->locate_for_edit(expression).has_value();
  };
  if (rewrite.basis.lifts_subquery || rewrite.basis.expressions.empty() ||
      !std::ranges::all_of(rewrite.basis.expressions, is_own_text)) {
    if (!rewrite.basis.lifts_subquery) rewrite.advice += ", with the JavaScript that gives its values";
    rewrite.withhold_edits();
  } else if (!rewrite.basis.step.empty()) {
    add_script_condition(build, rewrite);
  }
}

}  // namespace prunelint::dataform
