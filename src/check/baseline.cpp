#include "check/baseline.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "catalog/table_name.h"
#include "data/json.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;

std::string relative_to(const std::string& folder, const std::string& path) {
  return valid_utf8(fs::path(absolute_path(path)).lexically_proximate(folder + "/").generic_string());
}

// Formatters change spacing, case, quotes, brackets and comments, and add or drop AS.
std::string words_in(std::string_view code) {
  std::string words;
  while (!code.empty()) {
    size_t length = static_cast<size_t>(std::ranges::find_if_not(code, is_word_char) - code.begin());
    if (length > 0 && !same_name(code.substr(0, length), "as"))
      words.append(code.substr(0, length)).append(" ");
    if (code.starts_with("--") || code.starts_with('#')) length = code.find_first_of("\r\n");
    if (code.starts_with("/*")) length = code.find("*/");
    code.remove_prefix(std::clamp<size_t>(length, 1, code.size()));
  }
  return words;
}

}  // namespace

std::string hash_of_words_at(const Location& place) {
  return formatted("{:016x}", hash_name(words_in(place.file->slice(place.span))));
}

FindingKey key_of(const Finding& finding, const std::string& folder) {
  FindingKey key{relative_to(folder, finding.scope.file->path()), std::string(finding.rule),
                 valid_utf8(finding.model)};
  // A model is one statement, and its dataset depends on the target.
  key.table = valid_utf8(table_key(finding.model.empty() ? finding.table : last_part(finding.table)));
  if (finding.model.empty()) key.code = hash_of_words_at(finding.primary.location);
  key.is_note = finding.severity == Severity::kNote || finding.is_raised;
  return key;
}

Baseline::Baseline(const Files& files, const std::string& path, bool may_be_new)
    : files_(files), folder_(parent_of(absolute_path(path))) {
  if (may_be_new && (!files.exists(path) || files.open(path)->peek() == std::char_traits<char>::eof()))
    return;
  const std::shared_ptr<const Document> document = read_json(files, path);
  const DataNode& root = document->root();
  const DataNode& version = root["baseline_version"];
  if (version.is_null() || root["findings"].kind != DataNode::Kind::kList)
    throw InputError(
        path +
        ": it is not a baseline, which has `baseline_version` and `findings`; --write-baseline makes one");
  if (parse_integer(version.text) != kVersion)
    throw InputError(formatted("{}: it is a baseline of version {}, and this prunelint reads version {}",
                               path, excerpt(version.text), kVersion));
  for (size_t index = 0; index < root["findings"].items.size(); ++index) {
    const DataNode& entry = *root["findings"].items[index];
    const int64_t count = parse_integer(entry["count"].text).value_or(0);
    if (entry["path"].text.empty() || entry["rule"].text.empty() || count < 1)
      throw InputError(
          formatted("{}: entry {} needs a `path`, a `rule` and a `count` of at least 1", path, index + 1));
    entries_[{entry["path"].text, entry["rule"].text, entry["model"].text, entry["table"].text,
              entry["code"].text, entry["note"].truth}] += static_cast<size_t>(count);
    if (!entry["model"].text.empty() && !files.exists(folder_ + "/" + entry["path"].text))
      moved_models_[entry["model"].text] = entry["path"].text;
  }
}

// Those whose file was checked for their rule, or is no longer there.
Baseline::Entries Baseline::looked_at(const Results& results, const Selection& selection) const {
  std::set<std::string> checked;
  for (const std::string& path : results.checked_paths) checked.insert(relative_to(folder_, path));
  Entries entries = entries_;
  std::erase_if(entries, [&](const auto& entry) {
    const FindingKey& key = entry.first;
    return checked.contains(key.path) ? !selection.admits(key.rule) : files_.exists(folder_ + "/" + key.path);
  });
  return entries;
}

void Baseline::apply(Results& results, const Selection& selection) const {
  Entries left = entries_;
  const auto uses_up = [&left](const FindingKey& key) {
    const auto entry = left.find(key);
    if (entry == left.end() || entry->second == 0) return false;
    --entry->second;
    return true;
  };
  // A model is known by its name, once the file of its entry is gone.
  const auto key_in_baseline = [&](const Finding& finding) {
    FindingKey key = key_of(finding, folder_);
    if (const auto moved = moved_models_.find(key.model);
        moved != moved_models_.end() && !entries_.contains(key))
      key.path = moved->second;
    return key;
  };
  results.baselined = std::erase_if(
      results.findings, [&](const Finding& finding) { return uses_up(key_in_baseline(finding)); });
  // A finding may have become a note, but a note that has become more is new.
  results.baselined += std::erase_if(results.findings, [&](const Finding& finding) {
    if (finding.severity != Severity::kNote) return false;
    FindingKey key = key_in_baseline(finding);
    key.is_note = false;
    return uses_up(key);
  });
  for (const auto& [key, count] : looked_at(results, selection)) {
    if (left[key] > 0) results.gone.push_back({key.path, key.rule, key.table, left[key]});
  }
}

std::string Baseline::rewritten(const Results& results, const Selection& selection) const {
  Entries entries = entries_;
  for (const auto& [key, count] : looked_at(results, selection)) entries.erase(key);
  Entries found;
  for (const Finding& finding : results.findings) ++found[key_of(finding, folder_)];
  for (const auto& [key, count] : found) entries[key] = count;
  std::string lines;
  for (const auto& [key, count] : entries) {
    lines += formatted(
        R"({}    {{"path": {}, "rule": {}, "model": {}, "table": {}, "code": "{}", "count": {}{}}})",
        lines.empty() ? "\n" : ",\n", json_string(key.path), json_string(key.rule), json_string(key.model),
        json_string(key.table), key.code, count, key.is_note ? R"(, "note": true)" : "");
  }
  return formatted("{{\n  \"baseline_version\": {},\n  \"findings\": [{}\n  ]\n}}\n", kVersion, lines);
}

}  // namespace prunelint
