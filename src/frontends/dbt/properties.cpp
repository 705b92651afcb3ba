#include "frontends/dbt/properties.h"

#include <algorithm>

#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

// The word that a name starts with. It is empty for an alias or a template, which may be any name.
std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_char)};
}

}  // namespace

void Properties::add(SourcePtr file) {
  File& added = files_.emplace_back();
  added.source = std::move(file);
  const std::string_view text = added.source->text();
  for (size_t at = text.find("name"); at != std::string_view::npos; at = text.find("name", at + 4)) {
    const size_t colon = text.find_first_not_of("\"' ", at + 4);
    if (colon == std::string_view::npos || text[colon] != ':' || (at > 0 && is_word_char(text[at - 1])))
      continue;
    const size_t value = std::min(text.find_first_not_of("\"' \t\r\n", colon + 1), text.size());
    std::vector<const File*>& files = by_name_[first_word(text.substr(value))];
    if (files.empty() || files.back() != &added) files.push_back(&added);
  }
}

const Document& Properties::parsed(const File& file) const {
  return *file.document.get([&] { return shelf_.parse(file.source); });
}

std::vector<const Document*> Properties::mentioning(std::string_view name) const {
  std::vector<const Document*> documents;
  for (const std::string_view word : {first_word(name), std::string_view()}) {
    const auto files = by_name_.find(word);
    for (size_t i = 0; files != by_name_.end() && i < files->second.size(); ++i) {
      const Document* document = &parsed(*files->second[i]);
      if (std::ranges::find(documents, document) == documents.end()) documents.push_back(document);
    }
  }
  return documents;
}

Properties::Entry Properties::find(std::string_view section, std::string_view name) const {
  for (const Document* document : mentioning(name)) {
    for (const DataNode* node : document->root()[section].items) {
      if ((*node)["name"].text == name) return {document->file, node};
    }
  }
  return {};
}

std::vector<Properties::Entry> Properties::source_tables(std::string_view name) const {
  std::vector<Entry> tables;
  for (const Document* document : mentioning(name)) {
    for (const DataNode* source : document->root()["sources"].items) {
      for (const DataNode* table : (*source)["tables"].items) {
        if ((*table)["name"].text == name) tables.push_back({document->file, table, source});
      }
    }
  }
  return tables;
}

bool Properties::is_in_doubt(std::string_view name) const {
  return std::ranges::any_of(mentioning(name),
                             [](const Document* document) { return may_hide_config(*document); });
}

const Document* Properties::document(std::string_view path) const {
  const auto found =
      std::ranges::find_if(files_, [path](const File& file) { return file.source->path() == path; });
  return found == files_.end() ? nullptr : &parsed(*found);
}

bool may_hide_config(const Document& document) {
  if (!document.problem) return false;
  const std::string_view text = document.file->text();
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"predicates", "partition", "unique_key", "strategy", "hook"},
      [text](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace prunelint::dbt
