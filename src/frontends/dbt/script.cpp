#include "frontends/dbt/script.h"

#include "frontends/dbt/installed_macros.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using Shape = Plan::Shape;

class Writer : ScriptWriter {
 public:
  Writer(const Rendering& rendering, const Plan& plan, const Body& body, std::string_view anchor)
      : ScriptWriter(anchor, body.upper_case),
        rendering_(rendering),
        config_(rendering.config),
        plan_(plan),
        body_(body),

        target_(rendering.relation.sql()) {
    Relation staged = rendering.relation;
    staged.table += "__dbt_tmp";
    staged_ = staged.sql();
  }

  ModelScript write(bool judged, SourceMap& map) {
    for (const DerivedText& hook : rendering_.pre_hooks) add_job(hook);
    add_job(rendering_.header);
    if (!judged) {
      add_merge("{{ statement }}", false);
    } else if (plan_.shape == Shape::kView || plan_.shape == Shape::kTable) {
      mark(Part::kLoad, [&] { add_create(plan_.shape == Shape::kView ? "view" : "table", target_); });
    } else {
      add_load();
    }
    for (const DerivedText& hook : rendering_.post_hooks) add_job(hook);

    return finish(map);
  }

 private:
  void add_body() {
    const bool by_ingestion = plan_.is_incremental() && plan_.partitions &&
                              plan_.partitions->ingestion_time && !plan_.partitions->field.empty();
    if (by_ingestion)
      add(formatted("select timestamp({0}) as {1}, * except ({0}) from (", field(), kPartitionTime));
    mark(Part::kBody, [&] { text_.copy_from(body_.text); });
    add(by_ingestion ? "\n)\n" : "\n");
  }

  void add_create(std::string_view kind, const std::string& name) {
    add_statement("create", formatted(" or replace {} {} as (", kind, name));
    add_body();
    add(");\n");
  }

  std::string field() const { return "`" + plan_.partitions->field + "`"; }

  // The partition that a row of `alias` lies in.
  std::string partition_of(std::string_view alias) const {
    const PartitionBy& by = *plan_.partitions;
    const std::string column =
        formatted("{}{}", alias, by.ingestion_time ? std::string(kPartitionTime) : field());
    if (by.type == "int64")
      return formatted("({0} - mod({0} - {1}, {2}))", column, by.range_start,
                       std::max<int64_t>(by.range_width, 1));
    if (by.type == "date" && by.grain == "day") return formatted("date({})", column);
    return formatted("{}_trunc({}, {})", by.ingestion_time ? "timestamp" : by.type, column, by.grain);
  }

  void add_load() {
    const bool has_field = plan_.partitions && !plan_.partitions->field.empty();
    const bool is_dynamic = plan_.shape == Shape::kDynamicOverwrite;
    if (is_dynamic)
      mark(Part::kPlumbing, [&] {
        add(formatted("declare dbt_partitions_for_replacement array<{}>;\n", plan_.partitions->type));
      });
    // It is declared even where dbt leaves it out, which is a fault of its own.
    if (has_field && body_.text.text().find(kMaxPartition) != std::string_view::npos) {
      const std::string column = plan_.partitions->ingestion_time ? std::string(kPartitionTime) : field();
      mark(Part::kWatermark, [&] {
        const std::string_view mention =
            body_.text.text().substr(body_.text.text().find(kMaxPartition), kMaxPartition.size());
        text_.substitute(
            formatted("declare {0} {1} default (select max({2}) from {3} where {2} is not null);\n",
                      kMaxPartition, plan_.partitions->type, column, target_),
            body_.text.origins_of(mention).first);
      });
    }
    if (plan_.stages) add_create("table", staged_);
    if (is_dynamic) {
      mark(Part::kPlumbing, [&] {
        add(
            formatted("set (dbt_partitions_for_replacement) = (select as struct array_agg(distinct {} ignore "
                      "nulls) from {});\n",
                      partition_of(""), staged_));
      });
    }
    // The macro writes the batch's values as literals, which prune as this variable does.
    if (plan_.bounds_by_batch) {
      mark(Part::kPlumbing, [&] {
        add(formatted("declare {0} default array(select distinct `{1}` from {2} where `{1}` is not null);\n",
                      kBatchMarker, plan_.partitions->column(), staged_));
      });
    }
    add_merge({}, plan_.stages);
  }

  void add_merge(std::string_view condition, bool from_staged) {
    mark(Part::kLoad, [&] {
      add_statement("merge", formatted(" into {} as {} using (", target_, kTargetAlias));
      if (from_staged) {
        add("select * from " + staged_);
        // Copy jobs take the listed partitions, and the other rows of the batch are dropped.
        if (plan_.copies() && plan_.shape == Shape::kStaticOverwrite) {
          add(" where ");
          add_replaced_partitions("");
        }
      } else {
        add_body();
      }
      add(") as DBT_INTERNAL_SOURCE on ");
      if (!condition.empty()) {
        add(condition);
      } else if (plan_.shape == Shape::kSnapshot) {
        add_snapshot_match();
      } else if (plan_.overwrites()) {
        add_overwrite();
      } else {
        add_key_match();
      }
      add(" when not matched then insert row;\n");
    });
  }

  void add_snapshot_match() {
    add(
        formatted("DBT_INTERNAL_SOURCE.dbt_scd_id = {0}.dbt_scd_id when matched and {0}.dbt_valid_to is null "
                  "then update set "
                  "dbt_valid_to = DBT_INTERNAL_SOURCE.dbt_valid_to",
                  kTargetAlias));
  }

  void add_replaced_partitions(std::string_view alias) {
    const ConfigEntry& entry =
        *config_.find(plan_.shape == Shape::kStaticOverwrite ? "partitions" : "partition_by");
    // A folder's setting is no place to show what is wrong with one model.
    const std::string_view origin = entry.layer == Layer::kFolder ? anchor_ : entry.at;
    text_.substitute(partition_of(alias) + " in ", origin);
    if (plan_.shape == Shape::kDynamicOverwrite) {
      text_.substitute("unnest(dbt_partitions_for_replacement)", origin);
    } else {
      std::string listed;
      for (const jinja::Value& item : items_in(entry.value))
        listed.append(listed.empty() ? "(" : "\n, ").append(text_in(entry, item).text());
      text_.substitute(listed + "\n)", origin);
    }
  }

  void add_overwrite() {
    add("false when not matched by source and ");
    add_replaced_partitions(std::string(kTargetAlias) + ".");
    add(" then delete");
  }

  void add_key_match() {
    const ConfigEntry* predicates = config_.predicates();
    for (const jinja::Value& item :
         predicates != nullptr ? items_in(predicates->value) : std::vector<jinja::Value>()) {
      if (item.characters() != kBatchMarker) {
        add_predicate(text_in(*predicates, item));
        add(" and ");
        continue;
      }
      // It keeps its place in the list.
      mark(Part::kPredicate, [] {});
      if (plan_.bounds_by_batch)
        add(formatted("({0}.`{1}` in unnest({2}) or {0}.`{1}` is null) and ", kTargetAlias,
                      plan_.partitions->column(), kBatchMarker));
    }
    if (config_.is_on("require_partition_filter") && plan_.partitions && !plan_.partitions->field.empty())
      add(formatted("({0}.`{1}` is null or {0}.`{1}` is not null) and ", kTargetAlias,
                    plan_.partitions->column()));
    const ConfigEntry* entry = config_.find("unique_key");
    std::string match;
    std::string key;
    for (const jinja::Value& item : entry != nullptr ? items_in(entry->value) : std::vector<jinja::Value>()) {
      key = trim(text_in(*entry, item).text());
      const std::string both_null =
          plan_.null_safe_key
              ? formatted("(DBT_INTERNAL_SOURCE.{0} is null and {1}.{0} is null) or ", key, kTargetAlias)
              : "";
      match += formatted("{0}({1}DBT_INTERNAL_SOURCE.{2} = {3}.{2})", match.empty() ? "" : " and ", both_null,
                         key, kTargetAlias);
    }
    mark(Part::kMatch, [&] { add(match.empty() ? "(false)" : match); });
    // Which columns are updated changes no verdict.
    if (!match.empty())
      add(formatted(" when matched then update set {0} = DBT_INTERNAL_SOURCE.{0}",
                    std::ranges::all_of(key, is_word_char) ? "`" + key + "`" : key));
  }

  const Rendering& rendering_;
  const Config& config_;
  const Plan& plan_;
  const Body& body_;
  std::string target_;
  std::string staged_;
};

}  // namespace

ModelScript write_script(const Rendering& rendering, const Plan& plan, const Body& body,
                         std::string_view anchor, bool judged, SourceMap& map) {
  return Writer(rendering, plan, body, anchor).write(judged, map);
}

}  // namespace prunelint::dbt
