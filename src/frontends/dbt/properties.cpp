#include "frontends/dbt/properties.h"

#include <algorithm>
#include <cstdlib>

#include "frontends/dbt/outline.h"

namespace prunelint::dbt {
namespace {

// A smaller file is parsed whole, so that a check of one model reports what is wrong with it.
constexpr size_t kOutlinedBytes = 8'000;

// The word that a name starts with. It is empty for an alias or a template, which may be any name.
std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_char)};
}

}  // namespace

void Properties::add(SourcePtr file) {
  File& added = files_.emplace_back();
  added.source = std::move(file);
  by_path_.emplace(added.source->path(), &added);
  const std::string_view text = added.source->text();
  const std::optional<Outline> outline = text.size() < kOutlinedBytes ? std::nullopt : outline_of(text);
  if (!outline) {
    const Part& whole = parts_.emplace_back(&added);
    for (const char* key : {"name", "defined_in"}) index_values(whole, text, key);
    return;
  }
  for (const Outline::Entry& entry : outline->entries) {
    const Part& part = parts_.emplace_back(&added, entry.section, entry.text);
    if (entry.section == "sources") {
      index_values(part, entry.text, "name");
    } else {
      by_name_[entry.name].push_back(&part);
      index_values(part, entry.text, "defined_in");
    }
  }
}

void Properties::index_values(const Part& part, std::string_view text, std::string_view key) {
  for (size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + key.size())) {
    const size_t colon = text.find_first_not_of("\"' ", at + key.size());
    if (colon == std::string_view::npos || text[colon] != ':' || (at > 0 && is_word_char(text[at - 1])))
      continue;
    const size_t value = std::min(text.find_first_not_of("\"' \t\r\n", colon + 1), text.size());
    std::vector<const Part*>& parts = by_name_[first_word(text.substr(value))];
    if (parts.empty() || parts.back() != &part) parts.push_back(&part);
  }
}

const Document& Properties::parsed(const File& file) const {
  return *file.document.get([&] { return reader_.parse(file.source); });
}

std::vector<Properties::List> Properties::mentioning(std::string_view section, std::string_view name) const {
  std::vector<List> lists;
  for (const std::string_view word : {first_word(name), std::string_view()}) {
    const auto parts = by_name_.find(word);
    for (size_t i = 0; parts != by_name_.end() && i < parts->second.size(); ++i) {
      const Part& part = *parts->second[i];
      if (!part.section.empty() && part.section != section) continue;
      const std::shared_ptr<const Document>* whole = part.file->document.peek();
      const Document* own = nullptr;
      if (!part.section.empty() && (whole == nullptr || (*whole)->problem))
        own = part.document.get([&part] { return parse_yaml(part.file->source, part.text); }).get();
      // An entry cannot be parsed alone if it has an alias.
      const bool stands_alone = own != nullptr && !own->problem;
      const Document& document = stands_alone ? *own : parsed(*part.file);
      const List list{&document, stands_alone ? &document.root() : &document.root()[section]};
      if (std::ranges::find(lists, &document, &List::document) == lists.end()) lists.push_back(list);
    }
  }
  return lists;
}

Properties::Entry Properties::find(std::string_view section, std::string_view name) const {
  for (const auto& [document, list] : mentioning(section, name)) {
    if (const std::vector<const DataNode*> nodes = list->named(name); !nodes.empty())
      return {document->file, nodes[0]};
  }
  return {};
}

Properties::Entry Properties::defining(std::string_view file) const {
  const auto is_in_file = [file](const DataNode* version) { return (*version)["defined_in"].text == file; };
  for (const auto& [document, list] : mentioning("models", file)) {
    for (const DataNode* node : list->items) {
      if (std::ranges::any_of((*node)["versions"].items, is_in_file)) return {document->file, node};
    }
  }
  return {};
}

std::vector<Properties::Entry> Properties::source_tables(std::string_view name) const {
  std::vector<Entry> tables;
  for (const auto& [document, list] : mentioning("sources", name)) {
    for (const DataNode* source : list->items) {
      for (const DataNode* table : (*source)["tables"].named(name))
        tables.push_back({document->file, table, source});
    }
  }
  return tables;
}

bool Properties::is_in_doubt(std::string_view section, std::string_view name) const {
  return std::ranges::any_of(mentioning(section, name), [this](const List& list) {
    // An entry whose name is a template may be this one.
    const auto may_be_it = [](const DataNode* node) {
      return (*node)["name"].text.find("{{") != std::string::npos && !(*node)["config"].is_null();
    };
    return may_hide_config(*list.document) || has_templated_name_.get(list.list, [&] {
      return std::ranges::any_of(list.list->items, may_be_it);
    });
  });
}

const Document* Properties::document(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : &parsed(*found->second);
}

const DataNode* latest_version(const DataNode& entry) {
  const std::vector<const DataNode*>& versions = entry["versions"].items;
  const auto rank = [&entry](const DataNode* each) {
    return std::pair((*each)["v"].text == entry["latest_version"].text,
                     std::strtod((*each)["v"].text.c_str(), nullptr));
  };
  return versions.empty() ? nullptr : std::ranges::max(versions, {}, rank);
}

bool may_hide_config(const Document& document) {
  if (!document.problem) return false;
  const std::string_view text = document.file->text();
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"predicates", "partition", "unique_key", "strategy", "hook"},
      [text](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace prunelint::dbt
