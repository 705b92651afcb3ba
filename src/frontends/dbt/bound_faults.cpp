#include <algorithm>
#include <utility>

#include "frontends/dbt/faults.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/script.h"
#include "frontends/jinja/spelling.h"
#include "frontends/key_setting.h"
#include "syntax/holes.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;
using Kind = ConfigFault::Kind;
using Texts = std::vector<std::string>;

// Without white space, and without the names of holes, which say how a value was asked for and not what it
// is.
Texts comparable(const ConfigEntry* entry) {
  Texts texts;
  for (const Value& item : entry != nullptr ? items_in(entry->value) : std::vector<Value>()) {
    const DerivedText text = jinja::text_of(item);
    std::string& plain = texts.emplace_back();
    for (const std::string_view part :
         jinja::is_known(item) ? std::vector{text.text()} : between_holes(text.text()))
      plain.append(part).append("?");
    std::erase_if(plain, is_space);
    if (plain == "?") texts.pop_back();
  }
  return texts;
}

bool holds_all(const Texts& texts, const Texts& wanted) {
  return std::ranges::all_of(
      wanted, [&texts](const std::string& text) { return std::ranges::find(texts, text) != texts.end(); });
}

size_t mentions(const Texts& texts, const std::string& name) {
  size_t count = 0;
  for (const std::string& text : texts) {
    for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) ++count;
  }
  return count;
}

bool reads_clock(const ConfigEntry& entry) {
  Setting flags;
  jinja::gather_flags(entry.value, flags);
  return flags.reads_clock;
}

class Inspection {
 public:
  Inspection(const Rendering& rendering, const Plan& plan)
      : rendering_(rendering), config_(rendering.config), plan_(plan) {}

  std::vector<ConfigFault> run(bool header_is_frozen) {
    if (plan_.shape == Plan::Shape::kMerge) {
      check_hidden_list();
      check_late_predicates();
      check_braces();
      check_strays();
    } else if (plan_.overwrites() || plan_.shape == Plan::Shape::kSnapshot) {
      check_unused_predicates();
    }
    if (plan_.shape == Plan::Shape::kStaticOverwrite)
      check_frozen(rendering_.inline_config.find("partitions"), rendering_.late_config.find("partitions"));
    if (plan_.is_incremental()) check_max_partition();
    if (plan_.is_incremental() && header_is_frozen) check_header();
    if (plan_.is_incremental()) check_clock_before_load(header_is_frozen);
    return std::move(faults_);
  }

 private:
  void add(Kind kind, std::string_view at, std::string name = {}) {
    faults_.push_back({kind, at, std::move(name)});
  }

  void check_unused_predicates() {
    const ConfigEntry* entry = config_.predicates();
    if (!comparable(entry).empty())
      add(plan_.overwrites() ? Kind::kPredicatesUnderOverwrite : Kind::kPredicatesInSnapshot, entry->at,
          entry->key);
  }

  void check_hidden_list() {
    const ConfigEntry* hidden = config_.find("incremental_predicates");
    const ConfigEntry* used = config_.predicates();
    if (hidden == used || !jinja::is_known(used->value) || holds_all(comparable(used), comparable(hidden)))
      return;
    add(Kind::kHiddenList, hidden->layer == Layer::kFolder ? used->at : hidden->at);
  }

  void check_strays() {
    for (const ConfigEntry& stray : config_.strays) {
      if (stray.key != "partition_by" && !resembles_unique_key(stray.key))
        add(shapes_statement(stray.key) ? Kind::kOutsideConfig : Kind::kMisspeltKey, stray.at, stray.key);
    }
  }

  void check_late_predicates() {
    const ConfigEntry* early = rendering_.inline_config.predicates();
    const ConfigEntry* late = rendering_.late_config.predicates();
    if (early != nullptr && early->value.unknown() != nullptr) return;
    const Texts wanted = comparable(late);
    const bool only_adds =
        holds_all(wanted, comparable(early)) && late != nullptr && late->value.unknown() == nullptr;
    if (!only_adds || holds_all(comparable(config_.predicates()), wanted)) {
      check_frozen(early, late);
      return;
    }
    add(Kind::kLatePredicate, late->at);
  }

  // Reports it if a wrong name is the difference.
  bool check_relation(const ConfigEntry& entry, const Texts& early, const Texts& late) {
    const std::string name = rendering_.self.sql();
    if (mentions(early, name) <= mentions(late, name)) return false;
    const bool is_own = rendering_.relation.sql() != name && mentions(late, rendering_.relation.sql()) > 0;
    add(is_own ? Kind::kThisBeforeAlias : Kind::kRefInConfig, entry.at, entry.key);
    return true;
  }

  void check_frozen(const ConfigEntry* early, const ConfigEntry* late) {
    if (early == nullptr || items_in(early->value).empty()) return;
    const Texts sent = comparable(early);
    const Texts wanted = comparable(late);
    if (check_relation(*early, sent, wanted)) return;
    if (!holds_all(wanted, sent) && late != nullptr) {
      add(Kind::kParseTimeValue, early->at, early->key);
    } else if (reads_clock(*early)) {
      add(Kind::kParseTimeClock, early->at, early->key);
    }
  }

  // A header that looks the table up, creates it or catches the error has the first build in mind.
  bool reads_own_table(Texts header) const {
    for (std::string& text : header) text = lower_case(text);
    const auto has = [&header](const std::string& part) { return mentions(header, part) > 0; };
    return has("from" + lower_case(rendering_.relation.sql())) && !has("information_schema") &&
           !has("__tables__") && !has("ifnotexists") && !has("exceptionwhen");
  }

  void check_header() {
    const ConfigEntry* early = rendering_.inline_config.find("sql_header");
    const ConfigEntry* late = rendering_.late_config.find("sql_header");
    const Texts sent = comparable(early);
    const Texts wanted = comparable(late);
    if (sent == wanted && reads_own_table(sent)) add(Kind::kHeaderReadsOwnTable, early->at);
    if (wanted.empty() || sent == wanted) return;
    if (sent.empty()) {
      add(Kind::kHeaderNeverSent, late->at);
    } else if (!check_relation(*early, sent, wanted)) {
      add(Kind::kParseTimeHeader, early->at);
    }
  }

  // A hook's own `{{ }}` is rendered when it runs, but `"... day = '" ~ run_started_at ~ "'"` is not.
  void check_clock_before_load(bool header_is_frozen) {
    for (const ConfigEntry& entry : rendering_.inline_config.entries) {
      if ((entry.key == "pre-hook" || (entry.key == "sql_header" && header_is_frozen)) && reads_clock(entry))
        add(Kind::kParseTimeClock, entry.at, entry.key == "pre-hook" ? "pre_hook" : entry.key);
    }
  }

  void check_braces() {
    const ConfigEntry* entry = config_.predicates();
    for (const Value& item : entry != nullptr ? items_in(entry->value) : std::vector<Value>()) {
      const std::string_view text = item.characters();
      const size_t at = std::min(text.find("{{"), text.find("{%"));
      if (at == std::string_view::npos || !jinja::is_known(item)) continue;
      add(Kind::kJinjaInPredicate, entry->at);
      return;
    }
  }

  void check_max_partition() {
    const std::string name(kMaxPartition);
    const ConfigEntry* header = config_.find("sql_header");
    if (mentions(comparable(header), name) > 0) return;
    const std::string_view body = rendering_.body.text();

    if (const std::string_view use =
            plan_.stages || body.find(name) == std::string_view::npos ? "" : find_name(body, name);
        !use.empty()) {
      add(Kind::kMaxPartitionInBody, rendering_.body.origins_of(use).first);
    } else if (plan_.shape == Plan::Shape::kMerge && mentions(comparable(config_.predicates()), name) > 0) {
      add(Kind::kMaxPartitionInPredicate, config_.predicates()->at);
    }
  }

  const Rendering& rendering_;
  const Config& config_;
  const Plan& plan_;
  std::vector<ConfigFault> faults_;
};

}  // namespace

std::vector<ConfigFault> idle_settings(const Rendering& rendering, const Plan& plan) {
  std::vector<ConfigFault> faults;
  faults.reserve(rendering.idle_hooks.size());
  for (const std::string_view hook : rendering.idle_hooks)
    faults.push_back({Kind::kHookOutsideTransaction, hook});
  const ConfigEntry* entry = rendering.config.find("partition_by");
  for (const ConfigEntry& stray : rendering.config.strays) {
    if (stray.key == "partition_by" && entry == nullptr && plan.shape != Plan::Shape::kView)
      faults.push_back({Kind::kDictWithoutPlus, stray.at, stray.key});
  }
  if (plan.shape == Plan::Shape::kTable && plan.partitions && jinja::is_known(entry->value) &&
      plan.partitions->has_unknown_type())
    faults.push_back({Kind::kIgnoredPartitioning, entry->at, plan.partitions->type});
  return faults;
}

std::vector<ConfigFault> bound_faults(const Project& project, const Rendering& rendering, const Plan& plan) {
  // dbt 2 takes the header from the second rendering.
  const bool is_fusion = project.manifest() != nullptr &&
                         (*project.manifest())["metadata"]["dbt_version"].text.starts_with("2.");
  return Inspection(rendering, plan).run(!is_fusion);
}

}  // namespace prunelint::dbt
