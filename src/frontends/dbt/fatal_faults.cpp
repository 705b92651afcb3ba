#include <algorithm>
#include <utility>

#include "frontends/dbt/faults.h"
#include "frontends/jinja/spelling.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

class Validation {
 public:
  Validation(const Config& config, const Plan& plan) : config_(config), plan_(plan) {}

  std::vector<ConfigFault> run() {
    check_partition_by();
    if (plan_.is_incremental()) check_strategy();
    if (plan_.shape == Plan::Shape::kMerge) check_merge();
    return std::move(faults_);
  }

 private:
  // Null unless its value is known, which also keeps the environment out of messages.
  const ConfigEntry* known(std::string_view key) const {
    const ConfigEntry* entry = config_.find(key);
    return entry != nullptr && jinja::is_known(entry->value) ? entry : nullptr;
  }

  void add(const ConfigEntry& entry, std::string message, std::string label, std::string advice) {
    faults_.push_back({ConfigFault::Kind::kInvalid,
                       entry.at,
                       std::move(message),
                       std::move(label),
                       {Safety::kManual, std::move(advice)}});
  }

  void check_partition_by() {
    const ConfigEntry* entry = known("partition_by");
    if (entry == nullptr || !plan_.partitions || plan_.shape == Plan::Shape::kView) return;
    if (entry->value.dict() != nullptr && entry->value.dict()->find("field") != nullptr) return;
    const std::string_view text = entry->value.characters();
    const bool is_name = !text.empty() && std::ranges::all_of(text, is_word_char);
    add(*entry, "`partition_by` must be a dict with a `field`, so the run fails",
        "dbt parses this, and refuses it when it runs",
        formatted("write `partition_by={{'field': '{}', 'data_type': 'date'}}`, with the column's type",
                  is_name ? text : "<column>"));
  }

  void check_strategy() {
    const ConfigEntry* entry = known("incremental_strategy");
    const std::string_view strategy = config_.word("incremental_strategy", "merge");
    if (entry == nullptr || strategy == "merge") return;
    if (!plan_.overwrites()) {
      add(*entry, formatted("BigQuery's adapter has no strategy `{}`, so the run fails", excerpt(strategy)),
          "only merge, insert_overwrite and microbatch exist",
          strategy == "append"
              ? "use `merge` without a `unique_key`, which appends"
              : "use `merge` with a `unique_key`, or `insert_overwrite` to replace whole partitions");
    } else if (!plan_.partitions) {
      add(*entry, formatted("`{}` needs `partition_by`, so the run fails", strategy),
          "this replaces partitions, and the model has none", "add `partition_by`, or use `merge`");
    } else if (strategy == "microbatch") {
      check_batch_size();
    }
  }

  void check_batch_size() {
    const ConfigEntry* entry = known("partition_by");
    if (entry == nullptr || entry->value.dict() == nullptr || known("batch_size") == nullptr) return;
    const Value* granularity = entry->value.dict()->find("granularity");
    const std::string_view size = config_.word("batch_size");
    if (granularity != nullptr && granularity->characters() == size) return;
    add(*entry,
        formatted("microbatch needs `granularity` spelled out equal to `batch_size`, `{}`, so the run fails",
                  excerpt(size)),
        granularity == nullptr ? "this has no `granularity`" : "this has another `granularity`",
        formatted("put `'granularity': '{}'` in `partition_by`", excerpt(size)));
  }

  void check_merge() {
    const ConfigEntry* predicates = config_.predicates();
    if (predicates != nullptr && !predicates->value.characters().empty() &&
        jinja::is_known(predicates->value)) {
      add(*predicates, formatted("`{}` must be a list, and is a string, so the run fails", predicates->key),
          "a string", "put the predicate in a list");
      const jinja::Expr* written = predicates->written;
      const DataNode* node = predicates->node;
      const bool is_own_string = node != nullptr && node->exact && !node->shared &&
                                 predicates->layer != Layer::kFolder &&
                                 node->source.size() > node->text.size();
      const std::string_view source =
          written != nullptr ? written->source : (is_own_string ? node->source : std::string_view());
      if (!source.empty()) {
        Rewrite& rewrite = faults_.back().rewrite;
        rewrite.safety = Safety::kUnsafe;
        rewrite.condition = "the predicate covers every row that the batch matches";
        rewrite.edits = {{source.substr(0, 0), "["}, {source.substr(source.size()), "]"}};
      }
    }
    if (const ConfigEntry* entry = known("partition_by");
        entry != nullptr && plan_.partitions && plan_.partitions->copies &&
        config_.word("incremental_strategy", "merge") == "merge")
      add(*entry, "`copy_partitions` needs an overwrite strategy, so the run fails", "the strategy is merge",
          "set `incremental_strategy='insert_overwrite'`, or drop `copy_partitions`");
    if (const ConfigEntry* entry = known("unique_key")) check_keys(*entry);
  }

  void check_keys(const ConfigEntry& entry) {
    for (const Value& key : items_in(entry.value)) {
      const std::string_view text = key.characters();
      if (text.find_first_of(",(|") == std::string_view::npos) continue;
      const bool is_list = text.find_first_of("(|") == std::string_view::npos;
      add(entry,
          formatted(
              "dbt pastes each `unique_key` after an alias, and `{}` is not a column, so the MERGE fails",
              excerpt(text)),
          "not a column's name",
          is_list ? "write the columns as a list, one to an item"
                  : "list the columns, or select the expression as a column and name that");
      return;
    }
  }

  const Config& config_;
  const Plan& plan_;
  std::vector<ConfigFault> faults_;
};

}  // namespace

std::vector<ConfigFault> fatal_faults(const Rendering& rendering, const Plan& plan) {
  return plan.foreign.empty() ? Validation(rendering.config, plan).run() : std::vector<ConfigFault>();
}

}  // namespace prunelint::dbt
