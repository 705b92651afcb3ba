#include <algorithm>
#include <utility>

#include "frontends/dbt/data_values.h"
#include "frontends/dbt/faults.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/script.h"
#include "frontends/jinja/spelling.h"
#include "syntax/holes.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;
using Kind = ConfigFault::Kind;
using Texts = std::vector<std::string>;

constexpr std::string_view kHeaderAdvice =
    "a bound that only the warehouse knows can be a variable that `sql_header` declares, with its table "
    "spelled out";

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
    return std::move(faults_);
  }

 private:
  ConfigFault& add(Kind kind, std::string_view at, std::string message, std::string label,
                   std::string_view advice) {
    return faults_.emplace_back(
        ConfigFault{kind, at, std::move(message), std::move(label), {Safety::kManual, std::string(advice)}});
  }

  void check_unused_predicates() {
    const ConfigEntry* entry = config_.predicates();
    if (comparable(entry).empty()) return;
    const bool is_snapshot = plan_.shape == Plan::Shape::kSnapshot;
    add(Kind::kIgnored, entry->at,
        formatted("`{}` never reaches the statement: {} ignores it", entry->key,
                  is_snapshot ? "a snapshot" : "an overwrite strategy"),
        "ignored",
        is_snapshot ? "remove it; a snapshot's MERGE cannot be bounded"
                    : "remove it; the partitions that are replaced bound the statement")
        .harmless = !is_snapshot;
  }

  void check_hidden_list() {
    const ConfigEntry* hidden = config_.find("incremental_predicates");
    const ConfigEntry* used = config_.predicates();
    if (hidden == used || !jinja::is_known(used->value) || holds_all(comparable(used), comparable(hidden)))
      return;
    add(Kind::kIgnored, hidden->layer == Layer::kFolder ? used->at : hidden->at,
        "`incremental_predicates` never reaches the MERGE: `predicates` is set too, and dbt takes only that",
        "one list hides the other",
        "put all the predicates in `incremental_predicates`, and remove `predicates`");
  }

  void check_strays() {
    for (const ConfigEntry& stray : config_.strays) {
      const bool is_misplaced = shapes_statement(stray.key);
      add(Kind::kIgnored, stray.at,
          formatted("`{}` never reaches the MERGE: {}", excerpt(stray.key),
                    is_misplaced ? "it stands outside `config:`" : "dbt has no such key"),
          "ignored",
          is_misplaced ? "move it under the model's `config:`" : "name it `incremental_predicates`");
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
    add(Kind::kIgnored, late->at,
        "a predicate never reaches the MERGE: dbt takes config while it parses, when `is_incremental()` and "
        "`execute` are false",
        "this has more predicates only when the model runs",
        "set the predicate without that condition; dbt uses it on incremental runs only");
  }

  // Reports it if a wrong name is the difference.
  bool check_relation(const ConfigEntry& entry, const Texts& early, const Texts& late) {
    const std::string name = rendering_.self.sql();
    if (mentions(early, name) <= mentions(late, name)) return false;
    const bool is_own = rendering_.relation.sql() != name && mentions(late, rendering_.relation.sql()) > 0;
    add(Kind::kFrozen, entry.at,
        is_own ? formatted("`this` in `{}` is the model's name before its `alias` and `schema` apply, "
                           "because dbt takes config while it parses",
                           entry.key)
               : formatted("`ref()` or `source()` in `{}` gives the model's own table, because dbt takes "
                           "config while it parses",
                           entry.key),
        "this names the wrong table", "spell the table out, as in `{{ target.project }}.dataset.table`");
    return true;
  }

  void check_frozen(const ConfigEntry* early, const ConfigEntry* late) {
    if (early == nullptr || items_in(early->value).empty()) return;
    const Texts sent = comparable(early);
    const Texts wanted = comparable(late);
    if (check_relation(*early, sent, wanted)) return;
    Setting flags;
    jinja::gather_flags(early->value, flags);
    if (!holds_all(wanted, sent) && late != nullptr) {
      add(Kind::kFrozen, early->at,
          formatted("`{}` keeps the value that it has while dbt parses, when no query runs and "
                    "`is_incremental()` is false",
                    early->key),
          "the statement gets the fallback value", kHeaderAdvice);
    } else if (flags.reads_clock) {
      add(Kind::kFrozen, early->at,
          formatted("`{}` reads the clock while dbt parses, and a partial parse keeps that old time",
                    early->key),
          "this may be days old", "read the clock in SQL, with `current_date()` or `current_timestamp()`");
    }
  }

  void check_header() {
    const ConfigEntry* early = rendering_.inline_config.find("sql_header");
    const ConfigEntry* late = rendering_.late_config.find("sql_header");
    const Texts sent = comparable(early);
    const Texts wanted = comparable(late);
    if (wanted.empty() || sent == wanted) return;
    if (sent.empty()) {
      add(Kind::kFrozen, late->at,
          "`sql_header` is never sent: dbt takes it while it parses, when `is_incremental()` and `execute` "
          "are false",
          "this is empty while dbt parses", "set the header without that condition");
    } else if (!check_relation(*early, sent, wanted)) {
      add(Kind::kFrozen, early->at,
          "`sql_header` keeps the text that it has while dbt parses, when no query runs and "
          "`is_incremental()` is false",
          "the statement gets the other branch",
          "write the header without that condition; it runs on the first build too");
    }
  }

  void check_braces() {
    const ConfigEntry* entry = config_.predicates();
    for (const Value& item : entry != nullptr ? items_in(entry->value) : std::vector<Value>()) {
      const std::string_view text = item.characters();
      const size_t at = std::min(text.find("{{"), text.find("{%"));
      if (at == std::string_view::npos || !jinja::is_known(item)) continue;
      add(Kind::kInvalid, entry->at,
          "dbt does not render Jinja inside a predicate's string, so BigQuery gets the braces",
          "this holds `{{ }}` inside a string",
          "join the parts with `~`, as in `\"... >= '\" ~ var('start') ~ \"'\"`");
      return;
    }
  }

  void check_max_partition() {
    const std::string name(kMaxPartition);
    const ConfigEntry* header = config_.find("sql_header");
    if (mentions(comparable(header), name) > 0) return;
    const std::string_view body = rendering_.body.text();
    const std::string_view advice =
        "dbt declares it for `insert_overwrite` without `partitions`; elsewhere, ask for the value with "
        "`run_query` in the body";
    if (const std::string_view use =
            plan_.stages || body.find(name) == std::string_view::npos ? "" : find_name(body, name);
        !use.empty()) {
      add(Kind::kInvalid, rendering_.body.origins_of(use).first,
          "`_dbt_max_partition` is not declared under this strategy, so the statement fails",
          "an undeclared name", advice);
    } else if (plan_.shape == Plan::Shape::kMerge && mentions(comparable(config_.predicates()), name) > 0) {
      add(Kind::kInvalid, config_.predicates()->at,
          "`_dbt_max_partition` is not declared in the job that runs the MERGE, so it fails",
          "this uses an undeclared name",
          "use `insert_overwrite`, or bound the target by the clock or by a variable of `sql_header`");
    }
  }

  const Rendering& rendering_;
  const Config& config_;
  const Plan& plan_;
  std::vector<ConfigFault> faults_;
};

}  // namespace

std::vector<ConfigFault> bound_faults(const Project& project, const Rendering& rendering, const Plan& plan) {
  if (!plan.foreign.empty()) return {};
  // dbt 2 takes the header from the second rendering.
  const bool is_fusion = project.manifest() != nullptr &&
                         (*project.manifest())["metadata"]["dbt_version"].text.starts_with("2.");
  return Inspection(rendering, plan).run(!is_fusion);
}

}  // namespace prunelint::dbt
