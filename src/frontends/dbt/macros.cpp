#include "frontends/dbt/macros.h"

#include <algorithm>

namespace prunelint::dbt {
namespace {

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of("-+ \t\r\n"), text.size()));
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_char));
  text.remove_prefix(word.size());
  return word;
}

}  // namespace

void Macros::add(SourcePtr file) {
  File& added = files_.emplace_back();
  added.source = std::move(file);
  for (const std::string_view path : {std::string_view(added.source->path()), {}})
    by_path_[path].push_back(&added);
  const std::string_view text = added.source->text();
  // A tag in a comment is listed too, and found missing once the file is parsed.
  for (size_t at = text.find("{%"); at != std::string_view::npos; at = text.find("{%", at + 2)) {
    std::string_view rest = text.substr(at + 2);
    const std::string_view keyword = take_word(rest);
    if (keyword == "materialization") with_materializations_.push_back(&added);
    if (keyword == "macro") by_name_[take_word(rest)].push_back(&added);
  }
}

const jinja::Body& Macros::parsed(const File& file) const {
  return file.body.get([&] {
    try {
      return jinja::parse_template(file.source->text());
    } catch (const jinja::SyntaxError& error) {
      if (reader_ != nullptr)
        reader_->report(file.source, {jinja::describe(error), error.where, is_own_ && !error.past_limit});
      return jinja::Body();
    }
  });
}

const jinja::Node* Macros::find(std::string_view name) const {
  const auto files = by_name_.find(name);
  if (files == by_name_.end()) return nullptr;
  for (const File* file : files->second) {
    const auto& macros = file->macros.get([&] {
      std::unordered_map<std::string_view, const jinja::Node*> all;
      for (const jinja::Node& node : parsed(*file)) {
        if (node.kind == jinja::Node::Kind::kMacro) all.emplace(node.name, &node);
      }
      return all;
    });
    if (const auto macro = macros.find(name); macro != macros.end()) return macro->second;
  }
  return nullptr;
}

bool Macros::defines_materialization(std::string_view name) const {
  const auto defines_it = [name](const jinja::Node& node) {
    return node.keyword == "materialization" && node.name == name &&
           (node.values.empty() || node.values[0].name == "bigquery" || node.values[0].name == "sql");
  };
  return std::ranges::any_of(with_materializations_, [&](const File* file) {
    return std::ranges::any_of(parsed(*file), defines_it);
  });
}

std::string_view Macros::name_ending(std::string_view ending) const {
  return by_ending_.get(std::string(ending), [&] { return first_name_ending(ending); });
}

std::string_view Macros::first_name_ending(std::string_view ending) const {
  std::string_view first;
  for (const auto& [name, files] : by_name_) {
    const std::string_view prefix = name.substr(0, name.size() - std::min(ending.size(), name.size()));
    const bool for_another_warehouse =
        prefix.ends_with("__") && prefix != "default__" && prefix != "bigquery__";
    if (name.ends_with(ending) && !for_another_warehouse && (first.empty() || name < first) &&
        (find(name) != nullptr || parsed(*files[0]).empty()))
      first = name;
  }
  return first;
}

std::vector<const jinja::Node*> Macros::definitions(std::string_view path) const {
  std::vector<const jinja::Node*> nodes;
  const auto files = by_path_.find(path);
  if (files == by_path_.end()) return nodes;
  for (const File* file : files->second) {
    for (const jinja::Node& node : parsed(*file)) {
      if (node.keyword == "macro" || node.keyword == "materialization") nodes.push_back(&node);
    }
  }
  return nodes;
}

}  // namespace prunelint::dbt
