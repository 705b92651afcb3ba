#include <algorithm>
#include <utility>

#include "frontends/dbt/faults.h"
#include "frontends/dbt/installed_macros.h"
#include "frontends/dbt/script.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

using Kind = ConfigFault::Kind;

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

  void add(Kind kind, const ConfigEntry& entry, std::string_view name = {}) {
    faults_.push_back({kind, entry.at, std::string(name)});
  }

  void check_partition_by() {
    const ConfigEntry* entry = known("partition_by");
    if (entry == nullptr || !plan_.partitions || plan_.shape == Plan::Shape::kView) return;
    if (entry->value.dict() != nullptr && entry->value.dict()->find("field") != nullptr) {
      check_field(*entry);
      return;
    }
    const std::string_view text = entry->value.characters();
    const bool is_name = !text.empty() && std::ranges::all_of(text, is_word_char);
    add(Kind::kPartitionByIsNoDict, *entry, is_name ? text : "<column>");
  }

  void check_field(const ConfigEntry& entry) {
    const std::string_view field = entry.value.dict()->find("field")->characters();
    const PartitionBy& by = *plan_.partitions;
    // Only an overwrite puts an alias before the field.
    if (plan_.overwrites() && field.find('(') != std::string_view::npos)
      add(Kind::kFieldIsAnExpression, entry, field);
    if (plan_.is_incremental() && by.has_unknown_type()) add(Kind::kUnknownPartitionType, entry, by.type);
    const ConfigEntry* listed =
        plan_.shape == Plan::Shape::kStaticOverwrite && !by.copies ? known("partitions") : nullptr;
    const auto is_field = [field](const Value& item) { return same_name(trim(item.characters()), field); };
    if (listed != nullptr && !field.empty() && std::ranges::any_of(items_in(listed->value), is_field))
      add(Kind::kColumnAmongPartitions, *listed, field);
  }

  void check_strategy() {
    const ConfigEntry* entry = known("incremental_strategy");
    const std::string_view strategy = config_.word("incremental_strategy", "merge");
    if (entry == nullptr || strategy == "merge") return;
    if (!plan_.overwrites()) {
      add(strategy == "append" ? Kind::kAppendStrategy : Kind::kUnknownStrategy, *entry, strategy);
    } else if (!plan_.partitions) {
      add(Kind::kStrategyNeedsPartitions, *entry, strategy);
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
    add(granularity == nullptr ? Kind::kGranularityMissing : Kind::kGranularityDiffers, *entry, size);
  }

  void check_merge() {
    const ConfigEntry* predicates = config_.predicates();
    if (predicates != nullptr && !predicates->value.characters().empty() &&
        jinja::is_known(predicates->value)) {
      add(Kind::kPredicatesAreAString, *predicates, predicates->key);
      const jinja::Expr* written = predicates->written;
      const DataNode* node = predicates->node;
      const bool is_own_string = node != nullptr && node->exact && !node->shared &&
                                 predicates->layer != Layer::kFolder &&
                                 node->source.size() > node->text.size();
      if (written != nullptr || is_own_string)
        faults_.back().editable = written != nullptr ? written->source : node->source;
    }
    if (const ConfigEntry* entry = known("partition_by");
        entry != nullptr && plan_.partitions && plan_.partitions->copies &&
        config_.word("incremental_strategy", "merge") == "merge")
      add(Kind::kCopyNeedsOverwrite, *entry);
    if (const ConfigEntry* entry = known("unique_key")) check_keys(*entry);
  }

  void check_keys(const ConfigEntry& entry) {
    for (const Value& key : items_in(entry.value)) {
      const std::string_view text = key.characters();
      if (text.find_first_of(",(|") == std::string_view::npos) continue;
      add(text.find_first_of("(|") == std::string_view::npos ? Kind::kKeysInOneString
                                                             : Kind::kKeyIsAnExpression,
          entry, text);
      return;
    }
  }

  const Config& config_;
  const Plan& plan_;
  std::vector<ConfigFault> faults_;
};

}  // namespace

std::vector<ConfigFault> missing_macros(const Project& project, const Model& model,
                                        const Rendering& rendering, const Plan& plan) {
  std::vector<ConfigFault> faults;
  const auto need = [&](std::string_view macro, Kind kind, std::string_view at) {
    if (!is_installed(project, model, macro))
      faults.push_back({kind, at, {}, {}, installation_of(project, model, macro).files});
  };
  if (plan.shape == Plan::Shape::kMerge && !plan.custom_materialization && has_marker(rendering.config))
    need(kMergeBuilder, Kind::kMarkerWithoutMacro, rendering.config.predicates()->at);
  if (!rendering.first_constant.empty())
    need(kConstantMacro, Kind::kConstantWithoutMacro, rendering.first_constant);
  return faults;
}

std::vector<ConfigFault> first_build_faults(const Rendering& rendering) {
  const std::string_view body = rendering.body.text();
  const bool may_have_it =
      body.find(kMaxPartition) != std::string_view::npos || body.find("_DBT_MAX") != std::string_view::npos;
  const std::string_view name = may_have_it ? find_name(body, kMaxPartition) : std::string_view();
  if (name.empty() || !find_name(rendering.header.text(), kMaxPartition).empty()) return {};
  return {{Kind::kMaxPartitionInFirstBuild, rendering.body.origins_of(name).first}};
}

std::vector<ConfigFault> fatal_faults(const Rendering& rendering, const Plan& plan) {
  return !plan.foreign ? Validation(rendering.config, plan).run() : std::vector<ConfigFault>();
}

}  // namespace prunelint::dbt
