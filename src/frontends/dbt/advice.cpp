#include "frontends/dbt/advice.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "frontends/dbt/config_edit.h"
#include "frontends/overrule.h"
#include "frontends/respell.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using Shape = Plan::Shape;

bool varies(const DerivedText& text) {
  return std::ranges::any_of(text.pieces(),
                             [](const DerivedText::Piece& piece) { return piece.setting != nullptr; });
}

bool is_own_watermark(const Build& build, const Rewrite& rewrite) {
  return !rewrite.basis.watermark_table.empty() &&
         same_table(table_key(rewrite.basis.watermark_table), build.rendering.relation.key());
}

std::string header_recipe(const Rewrite& rewrite) {
  std::string item = rewrite.predicate;
  if (item.starts_with('(') && item.find(')') == item.size() - 1) item = item.substr(1, item.size() - 2);
  if (item.find(kTargetAlias) == std::string::npos) item.insert(0, std::string(kTargetAlias) + ".");
  return formatted(
      "{{{{ config(incremental_predicates=[{}]) }}}}\n{{% call set_sql_header(config) %}}\n{}\n{{% endcall "
      "%}}",
      jinja_string(DerivedText(excerpt(item, item.size()))), rewrite.declaration);
}

constexpr std::string_view kHeaderLimits =
    "spell its table out, because `ref()` and `source()` do not work in a header";

void advise_on_subquery(const Build& build, Rewrite& rewrite) {
  if (is_own_watermark(build, rewrite)) {
    give(rewrite,
         "a header runs on the first build too, so it cannot read the model's own table: take the bound from "
         "the source or the clock, or use "
         "`insert_overwrite`, which declares `_dbt_max_partition`");
  } else {
    give(rewrite,
         formatted("put the subquery's value in a variable of `sql_header`, which counts as a constant; {}",
                   kHeaderLimits),
         header_recipe(rewrite));
  }
}

// The predicate that holds the edit, with the edit made.
Edits edits_in_place(const Build& build, const Rewrite& rewrite, const DerivedText& predicate) {
  const DerivedText& script = *build.script.text;
  const std::vector<std::string_view>& items = build.script.predicates;
  const std::string_view replaced = rewrite.edits[0].replaced;
  // The test that is a whole predicate comes with dbt's parentheses.
  const auto item = std::ranges::find_if(items, [replaced](std::string_view each) {
    return lies_within(replaced, each) || lies_within(trim(each), replaced);
  });
  if (item == items.end() || rewrite.edits.size() > 1) return {};
  DerivedText text = predicate;
  if (lies_within(replaced, *item) && replaced != trim(*item)) {
    const Span span = span_in(replaced, *item);
    const bool needs_parentheses = rewrite.edits[0].text != rewrite.predicate;
    text = script.slice(item->substr(0, span.begin));
    text.substitute(needs_parentheses ? "(" : "", {});
    text.copy_from(predicate);
    text.substitute(needs_parentheses ? ")" : "", {});
    text.copy_from(script, item->substr(span.end));
  }
  return replace_predicate(build.model, build.text, build.rendering.config,
                           static_cast<size_t>(item - items.begin()), text);
}

// What a fix in the text cannot see, because it may be otherwise in another run.
void add_template_conditions(const Build& build, const DerivedText& predicate, Rewrite& rewrite) {
  // While dbt parses, a var that is not set is none, which only a bare use survives.
  const auto is_required = [](const DerivedText::Piece& piece) {
    return piece.setting && piece.setting->may_be_unset &&
           (!piece.setting->formula.starts_with("var(") ||
            piece.setting->formula.find(')') + 1 < piece.setting->formula.size());
  };
  if (std::ranges::any_of(predicate.pieces(), is_required))
    add_condition(
        rewrite,
        "every dbt command is given the vars in the bound, because config is rendered on each parse");
  const Rendering& rendering = build.rendering;
  const bool keys_vary = !jinja::is_constant(rendering.config["unique_key"]) ||
                         !jinja::is_constant(rendering.config["partition_by"]);
  if (!rendering.first_unsettled.empty() || keys_vary || (rewrite.basis.united && varies(rendering.body)))
    add_condition(rewrite, "the model's other vars and conditions keep its rows inside this window");
  if (build.plan.stages && !rendering.config["sql_header"].is_absent())
    add_condition(rewrite, "`sql_header` gives the same values in both of the jobs that it is sent with");
}

void advise_on_bound(const Build& build, Rewrite& rewrite) {
  const bool adds = !rewrite.basis.step.empty();
  const bool is_unreachable = rewrite.predicate.find(kMaxPartition) != std::string::npos;
  const std::optional<DerivedText> predicate =
      rewrite.edits.empty() || is_unreachable ? std::nullopt : respelled(rewrite, *build.script.text);
  Edits edits;
  if (predicate)
    edits = adds ? add_predicate(build.model, build.text, build.rendering.config, *predicate)
                 : edits_in_place(build, rewrite, *predicate);
  if (adds) {
    const std::string item =
        jinja_string(predicate.value_or(DerivedText(excerpt(rewrite.predicate, rewrite.predicate.size()))));
    rewrite.advice.replace(rewrite.advice.find(rewrite.basis.step), rewrite.basis.step.size(),
                           formatted("add `{}` to `incremental_predicates`", item));
  }
  if (!rewrite.edits.empty() && !predicate &&
      (is_unreachable || rewrite.predicate.find("{{") != std::string::npos)) {
    rewrite.declaration = "DECLARE window_start DEFAULT (<the start of the source's window>);";
    rewrite.predicate = rewrite.predicate.substr(0, rewrite.predicate.find(' ', 1))
                            .substr(rewrite.predicate.starts_with('(') ? 1 : 0) +
                        " >= window_start";
    rewrite.advice =
        "config is fixed while dbt parses, and this window is not known then: keep its start in a variable, "
        "and use that in the body too";
  } else if (!rewrite.edits.empty() && !predicate) {
    rewrite.advice += ", with the vars and conditions that the source's window has";
  }
  if (!rewrite.declaration.empty() && !rewrite.predicate.empty()) {
    rewrite.advice += formatted("; declare the variable in `sql_header`, and {}", kHeaderLimits);
    rewrite.snippet = header_recipe(rewrite);
  }
  rewrite.edits = std::move(edits);
  if (rewrite.edits.empty()) rewrite.withhold_edits();
  if (!rewrite.edits.empty()) add_template_conditions(build, *predicate, rewrite);
}

void advise_on_merge(const Build& build, StatementFacts& facts) {
  Read& target = facts.reads[0];
  Rewrite& rewrite = target.rewrite;
  // An overwrite would lose the rows or columns that such a model leaves as they are.
  const Config& config = build.rendering.config;
  const auto reads_own_rows = [&target](const Read& read) {
    return read.role == Role::kSource && read.table == target.table && !read.watermark;
  };
  const bool whole_partitions =
      rewrite.basis.whole_partitions && std::ranges::none_of(facts.reads, reads_own_rows) &&
      config.find("merge_update_columns") == nullptr && config.find("merge_exclude_columns") == nullptr;
  if (target.cost_rule == CostRule::kUnpartitioned) {
    give(rewrite,
         "if the table is large, add `partition_by` on a date that never changes for a key, or `cluster_by` "
         "on the key, and run with `--full-refresh`");
  } else if (rewrite.basis.lifts_subquery) {
    advise_on_subquery(build, rewrite);
  } else if (rewrite.predicate.empty()) {
    rewrite.snippet.clear();
    rewrite.withhold_edits();
  } else {
    advise_on_bound(build, rewrite);
  }
  if (whole_partitions && !rewrite.advice.empty())
    rewrite.advice +=
        "; or, if the query gives every row of the partitions in its window, replace them with "
        "`incremental_strategy='insert_overwrite'`";
}

void advise_on_overwrite(const Build& build, StatementFacts& facts) {
  Read& target = facts.reads[0];
  target.rewrite.withhold_edits();
  if (build.plan.partitions->type == "int64" && target.cost_rule != CostRule::kNone) {
    target.caveat =
        "dbt-bigquery 1.12 wraps an integer partition column in MOD arithmetic, and 1.11.0 to 1.11.3 do not";
    give(target.rewrite,
         "look at the MERGE in `target/run`; if it has the MOD, partition by a date, or use "
         "`copy_partitions`");
  } else if (target.cost_rule != CostRule::kNone && build.plan.shape == Shape::kStaticOverwrite) {
    give(target.rewrite,
         "make each item of `partitions` a constant, or remove `partitions` so that dbt takes them from the "
         "batch");
  }
  if (build.plan.partitions->type == "datetime")
    give(target.rewrite,
         "dbt wraps a DATETIME partition column in a function that does not prune: set `'copy_partitions': "
         "true`, or partition on a DATE or TIMESTAMP");
  if (!facts.load) return;
  for (std::optional<WindowConflict>* conflict : {&facts.load->duplicates, &facts.load->loss}) {
    if (*conflict && build.plan.shape == Shape::kStaticOverwrite)
      give((*conflict)->rewrite,
           "filter the model to exactly its `partitions`, or remove them so that dbt takes them from the "
           "batch");
  }
}

}  // namespace

void advise_on_target(const Build& build, StatementFacts& facts) {
  if (build.plan.overwrites()) {
    advise_on_overwrite(build, facts);
  } else if (build.plan.shape == Shape::kMerge) {
    advise_on_merge(build, facts);
    if (facts.load && facts.load->duplicates &&
        facts.load->duplicates->shape == WindowConflict::Shape::kKeyedMerge)
      advise_on_bound(build, facts.load->duplicates->rewrite);
  } else if (build.plan.shape == Shape::kSnapshot) {
    give(facts.reads[0].rewrite,
         "a snapshot's MERGE matches on `dbt_scd_id` alone and takes no predicates: cluster on `dbt_scd_id`, "
         "or keep the history in an incremental model");
  } else {
    give(facts.incremental_form,
         "make the model incremental, with `insert_overwrite` and a filter from `_dbt_max_partition` on "
         "under `is_incremental()`");
  }
}

void advise_on_source(const Build& build, Read& read) {
  Rewrite& rewrite = read.rewrite;
  if (read.cost_rule == CostRule::kWrapped && build.rendering.config.word("incremental_strategy") == "microbatch" &&
      !build.map->is_copied(read.span))
    give(rewrite, formatted("dbt writes this filter from `event_time`; also compare the bare `{}` with "
                            "`model.batch.event_time_start` and `event_time_end`",
                            read.column));
  if (!rewrite.basis.lifts_subquery) return;
  const std::optional<PartitionBy>& partitions = build.plan.partitions;
  const bool has_max_partition = build.plan.shape == Shape::kDynamicOverwrite &&
                                 is_own_watermark(build, rewrite) &&
                                 same_name(rewrite.basis.watermark_column, partitions->field);
  if (has_max_partition) {
    give(rewrite,
         "use `_dbt_max_partition`, which dbt declares under this strategy and which counts as a constant",
         formatted("... {} >= {}", read.column, kMaxPartition));
  } else if (rewrite.basis.expressions.empty()) {
    give(rewrite, "ask for the subquery's values with `run_query`, and write them into the body as literals");
  } else {
    const std::string& name = rewrite.basis.variable;
    std::string test = excerpt(rewrite.predicate, rewrite.predicate.size());
    test.replace(test.rfind(name), name.size(), "{{ " + name + " }}");
    const std::string_view value = as_written(*build.map, rewrite.basis.expressions[0]);
    // `%T` gives a literal of the value's own type, or NULL.
    give(rewrite,
         "ask for the subquery's value with `run_query` in the body, so that the statement has it as a "
         "constant",
         formatted("{{% set query %}}select format('%T', {0}){{% endset %}}\n{{% set {1} = "
                   "run_query(query).columns[0][0] if execute else 'null' %}}\n... {2}",
                   excerpt(value, value.size()), name, test));
  }
}

}  // namespace prunelint::dbt
