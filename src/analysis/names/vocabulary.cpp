#include "analysis/names/vocabulary.h"

#include <algorithm>
#include <initializer_list>

#include "text/ascii.h"

namespace prunelint {
namespace {

// A word that ends in a star is the start of one. Words end at any other sign, and before a capital.
bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
  for (size_t start = 0; start < name.size();) {
    size_t end = start;
    while (end < name.size() && is_letter(name[end]) &&
           (end == start || name[end] >= 'a' || name[end - 1] < 'a'))
      ++end;
    const std::string_view found = name.substr(start, end - start);
    const auto fits = [found](std::string_view word) {
      return word.ends_with('*')
                 ? same_name(found.substr(0, word.size() - 1), word.substr(0, word.size() - 1))
                 : same_name(found, word);
    };
    if (std::ranges::any_of(words, fits)) return true;
    start = std::max(end, start + 1);
  }
  return false;
}

}  // namespace

bool names_an_update(std::string_view name) {
  return has_word(
      name, {"updat*", "modif*", "chang*", "edited", "lastupdat*", "lastmodif*", "atualiz*", "actualiz*"});
}

bool names_a_change(std::string_view name) {
  return names_an_update(name) || has_word(name, {"load*", "sync*", "ingest*", "extract*"});
}

bool names_an_instant(std::string_view name) {
  return has_word(name, {"time", "timestamp", "datetime", "ts", "at", "tstamp", "partitiontime"});
}

bool names_a_time(std::string_view name) {
  return names_an_instant(name) ||
         has_word(name, {"date", "day", "dt", "ds", "month", "suffix", "partitiondate"});
}

bool names_a_period(std::string_view name) {
  return has_word(name, {"date", "day", "dt", "ds", "week", "month", "quarter", "year"}) &&
         !names_an_instant(name) && !has_word(name, {"id", "key", "hash", "sk"});
}

bool names_a_recent_period(std::string_view name) {
  return std::ranges::any_of(name, is_digit) ||
         has_word(name, {"last", "recent", "past", "today", "yesterday", "daily", "weekly"});
}

bool names_the_first_day(std::string_view name) {
  return has_word(name, {"var"}) && has_word(name, {"start", "first", "earliest"}) && !names_the_run(name) &&
         !has_word(name, {"range", "interval", "window"});
}

bool names_the_row(std::string_view name, std::string_view table) {
  const std::string column = lower_case(name);
  if (column == "id") return true;
  if (!column.ends_with("_id")) return false;
  const std::string thing = column.substr(0, column.size() - 3);
  const std::string things = lower_case(table);
  return things.ends_with(thing) || things.ends_with(thing + "s") || things.ends_with(thing + "es");
}

bool names_progress(std::string_view name) {
  return has_word(name, {"new", "pending", "queued", "dirty", "processed", "unprocessed", "loaded", "synced",
                         "exported", "imported", "consumed"});
}

bool names_the_run(std::string_view name) {
  return has_word(name, {"run", "execution", "logical", "ds", "ts", "batch", "airflow"}) &&
         !has_word(name, {"query", "last", "prev*", "max", "watermark"});
}

}  // namespace prunelint
