#include "analysis/names/hints.h"

#include <algorithm>
#include <array>

#include "catalog/table_name.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

struct HintWords {
  Hint hint;
  std::string_view words;
  std::string_view unless;  // A name with one of these does not count.
};

// The loaders are Fivetran, Airbyte, Stitch and dlt. `#d` stands for a number of days, as in `7d`.
// A word with `$` has to end the name, as in `valid_from`.
constexpr std::array kHintWords = {
    HintWords{Hint::kChange,
              "update updated lastupdate lastupdated updatedat modified modification lastmodified change "
              "changed edited revised atualizacao atualizado actualizacion actualizado"},
    HintWords{Hint::kLoading,
              "load loaded sync synced ingested ingestion extracted extraction emitted batched"},
    HintWords{Hint::kInstant, "time timestamp datetime ts at tstamp partitiontime from$ until$ since$"},
    HintWords{Hint::kPeriod, "date day dt ds week month quarter year suffix partitiondate",
              "time timestamp ts at id key hash sk"},
    HintWords{Hint::kRecentPeriod, "#d #h #w days hours last recent past today yesterday daily weekly"},
    HintWords{Hint::kProgress,
              "new pending queued dirty processed unprocessed loaded synced exported imported consumed"},
    HintWords{Hint::kStatus, "status state", "code http country address"},
    HintWords{Hint::kDeletion, "deleted isdeleted removed"},
    HintWords{Hint::kRun, "run execution logical ds ts batch airflow",
              "query last prev previous max watermark"},
    HintWords{Hint::kFirstDay, "start first earliest", "range interval window run execution logical batch"},
};

// A word ends at any other sign, and before a capital.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (!is_letter(name[at])) continue;
    const char before = at > 0 ? name[at - 1] : ' ';
    if (!is_letter(before) || (before >= 'a' && name[at] < 'a'))
      words.emplace_back(is_digit(before) ? "#" : "");
    words.back() += lower_case(name.substr(at, 1));
  }
  return words;
}

bool lists(std::string_view words, const std::string& word) {
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

Basis has_role(Hint hint, std::string Table::* declared, std::string_view name,
               const std::vector<const Column*>& bases) {
  const auto is_declared = [declared](const Column* base) {
    return base->owner->table != nullptr && !base->name.empty() &&
           same_name((*base->owner->table->facts).*declared, base->name);
  };
  const auto is_named = [hint](const Column* base) { return hints_at(hint, base->name); };
  if (std::ranges::any_of(bases, is_declared)) return Basis::kDeclared;
  return hints_at(hint, name) || std::ranges::any_of(bases, is_named) ? Basis::kName : Basis::kUnknown;
}

}  // namespace

bool hints_at(Hint hint, std::string_view name) {
  const HintWords& entry = *std::ranges::find(kHintWords, hint, &HintWords::hint);
  const std::vector<std::string> words = words_of(name);
  const auto has_one_of = [&words](std::string_view listed) {
    return std::ranges::any_of(words, [listed](const std::string& word) { return lists(listed, word); }) ||
           (words.size() > 1 && lists(listed, words.back() + "$"));
  };
  return has_one_of(entry.words) && !has_one_of(entry.unless);
}

bool hints_at_a_time(std::string_view name) {
  return hints_at(Hint::kInstant, name) || hints_at(Hint::kPeriod, name);
}

bool hints_at_own_id(const Column& base) {
  const std::string column = lower_case(base.name);
  if (!column.ends_with("_id")) return column == "id";
  const std::string thing = column.substr(0, column.size() - 3);
  const std::string things = lower_case(last_part(base.owner->table_name));
  return things.ends_with(thing) || things.ends_with(thing + "s") || things.ends_with(thing + "es");
}

Basis is_time_of_change(std::string_view name, const std::vector<const Column*>& bases) {
  return has_role(Hint::kChange, &Table::changed_at, name, bases);
}

Basis is_time_of_change_or_loading(std::string_view name, const std::vector<const Column*>& bases) {
  return std::min(is_time_of_change(name, bases), has_role(Hint::kLoading, &Table::loaded_at, name, bases));
}

}  // namespace prunelint
