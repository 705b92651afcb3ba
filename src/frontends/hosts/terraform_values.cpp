#include "frontends/hosts/terraform_values.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "catalog/calendar.h"
#include "frontends/hosts/lexer.h"
#include "text/ascii.h"
#include "text/errors.h"

namespace prunelint::hosts {

Value TerraformModule::evaluate(Nodes nodes, const Value& names) {
  const auto level = effort_.deeper();
  if (nodes.size() != 1 || nodes[0].kind != Node::Kind::kChain) return {.source = source_of(nodes)};
  Value value = chain(nodes[0], names);
  // An unknown variable keeps its own name wherever it is passed on.
  if (value.kind != Value::Kind::kUnknown || value.source.empty()) value.source = nodes[0].text;
  effort_.spend(sizeof(Value) + value.text.text().size());
  return value;
}

Value TerraformModule::settings_of(const Node& body, const Value& names) {
  Value settings = collection(body, names);
  for (const Block& block : blocks_in(body.parts)) {
    const bool is_dynamic = block.labels[0] == "dynamic";
    Value inner = is_dynamic ? Value() : settings_of(*block.body, names);
    inner.source = block.source;
    settings.members.push_back(
        {std::string(is_dynamic ? block.labels.back() : block.labels[0]), std::move(inner)});
  }
  return settings;
}

Value TerraformModule::collection(const Node& group, const Value& names) {
  Value value{group.is_group('{') ? Value::Kind::kMap : Value::Kind::kList, group.text};
  for (const Nodes item : split(group.parts, {",", "\n"})) {
    if (item[0].text == "for") return {.source = group.text};
    // It is evaluated once, and not again for each instance that it makes.
    if (item[0].text == "for_each") continue;
    if (!group.is_group('{')) {
      value.items.push_back(evaluate(item, names));
    } else if (item.size() > 2 && (item[1].is_mark("=") || item[1].is_mark(":")) &&
               source_of(item.subspan(2)) != "null") {
      std::string name(word_of(item[0]).empty() ? evaluate(item.first(1), names).word() : item[0].text);
      value.members.push_back({std::move(name), evaluate(item.subspan(2), names)});
    }
  }
  return value;
}

const Value& TerraformModule::defined_as(const std::string& name, Nodes definition) {
  // It is unknown while it is evaluated, so that a cycle ends.
  const auto [entry, is_new] = values_.try_emplace(name);
  if (!is_new) return entry->second;
  Value value = evaluate(definition, {});
  // An unknown value is shown by its text, and that of `sensitive("...")` is the secret.
  if (!value.is_text() && value.source.find("sensitive(") != std::string_view::npos) value.source = {};
  value.is_replaceable =
      value.is_replaceable || (name.starts_with("var.") && value.kind != Value::Kind::kUnknown);
  return entry->second = std::move(value);
}

// Only the part is copied, so that `local.tables[each.key]` does not cost a copy of all the tables.
Value TerraformModule::part_of(const Value& whole, Nodes selectors, const Value& names) {
  const Value* found = &whole;
  bool is_replaceable = false;
  for (const Node& part : selectors) {
    const Value selector =
        part.kind == Node::Kind::kWord ? Value::of_text(part.text, part.text) : evaluate(part.parts, names);
    const auto index = static_cast<size_t>(parse_integer(selector.word()).value_or(-1));
    is_replaceable = is_replaceable || found->is_replaceable || selector.is_replaceable;
    found = index < found->items.size() ? &found->items[index] : &(*found)[selector.word()];
  }
  effort_.spend(found->weight());
  Value value = *found;
  value.is_replaceable = value.is_replaceable || is_replaceable;
  return value;
}

Value TerraformModule::reference(const Node& node, const Value& names) {
  const Nodes parts(node.parts);
  const std::string_view first = parts[0].text;
  if (const Value* value = names.find(first)) return part_of(*value, parts.subspan(1), names);
  if (is_digit(first[0]) || first == "true" || first == "false") return Value::of_text(node.text, node.text);
  if (node.text == "path.module" || node.text == "path.root") return Value::of_text(".", node.text);
  for (size_t count = 2; count <= std::min<size_t>(3, parts.size()); ++count) {
    const auto found = folder_.definitions.find(spanning(first, parts[count - 1].text));
    if (found != folder_.definitions.end())
      return part_of(defined_as(found->first, found->second), parts.subspan(count), names);
  }
  return {};
}

Value TerraformModule::chain(const Node& node, const Value& names) {
  const Node& first = node.parts[0];
  size_t taken = 1;
  Value value;
  if (first.kind == Node::Kind::kStrings) {
    const std::string_view text = first.text;
    const bool is_heredoc = text[0] == '<';
    const size_t start = is_heredoc ? text.find('\n') + 1 : 1;
    value =
        filled_template({text.substr(start, (is_heredoc ? text.rfind('\n') + 1 : text.size() - 1) - start),
                         text.substr(0, is_heredoc ? 0 : 1)},
                        names);
  } else if (first.kind == Node::Kind::kGroup) {
    value = first.is_group('(') ? evaluate(first.parts, names) : collection(first, names);
  } else if (node.parts.size() > 1 && node.parts[1].is_group('(')) {
    value = call(first.text, collection(node.parts[taken++], names).items);
  } else {
    return reference(node, names);
  }
  return taken < node.parts.size() ? part_of(value, Nodes(node.parts).subspan(taken), names) : value;
}

Value TerraformModule::call(std::string_view name, std::vector<Value> arguments) {
  if (arguments.empty()) return {};
  if (std::ranges::count(
          std::array{"jsonencode", "toset", "tomap", "tolist", "tostring", "trimspace", "chomp", "abspath"},
          name) > 0)
    return std::move(arguments[0]);
  if ((name != "file" && name != "templatefile") || arguments[0].word().empty()) return {};
  const std::string path = std::filesystem::path(folder_.path + std::string(arguments[0].word()))
                               .lexically_normal()
                               .generic_string();
  try {
    if (!read_files_.contains(path)) read_files_.emplace(path, files_.source(path));
  } catch (const FileError&) {
    return {};
  }
  const SourcePtr file = read_files_.at(path);
  Value value{.kind = Value::Kind::kText, .quotings = {{file->text()}}};
  if (name == "file") value.text.copy(file->text());
  if (name == "templatefile") value = filled_template({file->text()}, arguments.back());
  value.files.push_back(file);
  value.is_replaceable = value.is_replaceable || std::ranges::any_of(arguments, &Value::is_replaceable);
  return value;
}

Value TerraformModule::filled_template(Quoting quoting, const Value& names) {
  Value value{Value::Kind::kText};
  quoting.special = "{";
  for (std::string_view rest = quoting.body; !rest.empty();) {
    size_t length = std::clamp<size_t>(rest.find_first_of("\\$%"), 1, rest.size());
    if (rest[0] == '\\' && !quoting.quote.empty()) {
      length = take_escape(rest, value.text);
    } else if (rest.starts_with("$${") || rest.starts_with("%%{")) {
      length = 3;
      value.text.substitute(rest.substr(1, 2), rest.substr(0, 3));
    } else if (const size_t size =
                   rest.starts_with("${") || rest.starts_with("%{") ? field_length(rest.substr(1)) : 0;
               size > 0) {
      length = size + 1;
      const std::string_view field = rest.substr(2, size - 2);
      Value inner{.source = field};
      try {
        if (rest[0] == '$') inner = evaluate(parse(field, Language::kTerraform), names);
      } catch (const Unreadable&) {
        inner.source = field;
      }
      if (length == quoting.body.size()) return inner;
      const std::string shown = value.fill(inner, rest.substr(0, length));
      // A copy of `${uuid()}` would give another value.
      if (!inner.is_text() && rest[0] == '$' && field.find('(') == std::string_view::npos)
        quoting.fields.emplace_back(shown, rest.substr(0, length));
    } else {
      value.text.copy(rest.substr(0, length));
    }
    rest.remove_prefix(length);
  }
  value.quotings = {std::move(quoting)};
  return value;
}

}  // namespace prunelint::hosts
