#include "frontends/hosts/terraform_values.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "catalog/calendar.h"
#include "frontends/hosts/lexer.h"
#include "text/ascii.h"
#include "text/errors.h"
#include "text/format.h"

namespace prunelint::hosts {

std::vector<Block> blocks_in(Nodes body) {
  std::vector<Block> blocks;
  for (const Nodes line : split(body, {"\n"})) {
    if (line.size() < 3 || !line[1].is_mark("") || line.back().parts.empty() ||
        !line.back().parts[0].is_group('{'))
      continue;
    Block& block = blocks.emplace_back(Block{{}, line.back().parts.data(), source_of(line)});
    for (const Node& label : line.first(line.size() - 1)) {
      if (label.kind == Node::Kind::kChain)
        block.labels.push_back(label.text[0] == '"' ? label.text.substr(1, label.text.size() - 2)
                                                    : label.text);
    }
    if (block.labels.empty()) blocks.pop_back();
  }
  return blocks;
}

Nodes attribute_in(Nodes body, std::string_view name) {
  for (const Nodes line : split(body, {"\n"})) {
    if (line.size() > 2 && line[0].text == name && line[1].is_mark("=")) return line.subspan(2);
  }
  return {};
}

namespace {

bool is_sensitive(const Block& variable) {
  const Nodes setting = attribute_in(variable.body->parts, "sensitive");
  return !setting.empty() && setting[0].text != "false";
}

}  // namespace

TerraformModule::TerraformModule(const SourcePtr& file, const Files& files)
    : files_(files), folder_(file->path().substr(0, file->path().rfind('/') + 1)), sources_{file} {
  parsed_.push_back(parse(file->text(), Language::kTerraform));
  for (const FolderEntry& entry : files.list(folder_).entries) {
    if (!entry.name.ends_with(".tf") || folder_ + entry.name == file->path()) continue;
    try {
      sources_.push_back(files.source(folder_ + entry.name));
      parsed_.push_back(parse(sources_.back()->text(), Language::kTerraform));
    } catch (const Unreadable&) {
      continue;  // What it defines stays unknown.
    } catch (const FileError&) {
      continue;
    }
  }
  for (const std::vector<Node>& nodes : parsed_) {
    for (const Block& block : blocks_in(nodes)) {
      const std::vector<std::string_view>& labels = block.labels;
      if (labels[0] == "variable" && labels.size() == 2)
        definitions_[formatted("var.{}", labels[1])] =
            is_sensitive(block) ? Nodes() : attribute_in(block.body->parts, "default");
      const std::string owner = labels[0] == "resource" && labels.size() == 3
                                    ? formatted("{}.{}", labels[1], labels[2])
                                    : (labels[0] == "locals" ? "local" : "");
      for (const Nodes line : split(block.body->parts, {"\n"})) {
        if (!owner.empty() && line.size() > 2 && line[1].is_mark("="))
          definitions_[formatted("{}.{}", owner, line[0].text)] = line.subspan(2);
      }
    }
  }
}

Value TerraformModule::evaluate(Nodes nodes, const Value& names) {
  const auto level = effort_.deeper();
  if (nodes.size() != 1 || nodes[0].kind != Node::Kind::kChain) return {.source = source_of(nodes)};
  Value value = chain(nodes[0], names);
  // An unknown variable keeps its own name wherever it is passed on.
  if (value.kind != Value::Kind::kUnknown || value.source.empty()) value.source = nodes[0].text;
  return effort_.spent_on(std::move(value));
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
    if (!group.is_group('{')) {
      value.items.push_back(evaluate(item, names));
    } else if (item.size() > 2 && (item[1].is_mark("=") || item[1].is_mark(":"))) {
      std::string name(word_of(item[0]).empty() ? evaluate(item.first(1), names).word() : item[0].text);
      value.members.push_back({std::move(name), evaluate(item.subspan(2), names)});
    }
  }
  return value;
}

Value TerraformModule::reference(const Node& node, const Value& names, size_t& taken) {
  const std::string_view first = node.parts[0].text;
  if (const Value* value = names.find(first)) return *value;
  if (is_digit(first[0]) || first == "true" || first == "false") {
    taken = node.parts.size();
    return Value::of_text(node.text, node.text);
  }
  if (node.text == "path.module" || node.text == "path.root") {
    taken = 2;
    return Value::of_text(".", node.text);
  }
  for (size_t count = 2; count <= std::min<size_t>(3, node.parts.size()); ++count) {
    const auto found = definitions_.find(spanning(first, node.parts[count - 1].text));
    if (found == definitions_.end()) continue;
    taken = count;
    // It is taken out while it is evaluated, so that a cycle ends in an unknown value.
    const Nodes definition = std::exchange(found->second, {});
    Value value = evaluate(definition, {});
    found->second = definition;
    // An unknown value is shown by its text, and that of `sensitive("...")` is the secret.
    if (!value.is_text() && value.source.find("sensitive(") != std::string_view::npos) value.source = {};
    value.is_replaceable = value.is_replaceable || (first == "var" && value.kind != Value::Kind::kUnknown);
    return value;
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
    value = reference(node, names, taken);
  }
  for (const Node& part : std::span(node.parts).subspan(taken)) {
    const Value selector =
        part.kind == Node::Kind::kWord ? Value::of_text(part.text, part.text) : evaluate(part.parts, names);
    const std::string key(selector.word());
    const auto index = static_cast<size_t>(parse_integer(key).value_or(-1));
    Value part_value = index < value.items.size() ? value.items[index] : value[key];
    part_value.is_replaceable = part_value.is_replaceable || value.is_replaceable || selector.is_replaceable;
    value = std::move(part_value);
  }
  return value;
}

Value TerraformModule::call(std::string_view name, std::vector<Value> arguments) {
  if (arguments.empty()) return {};
  if (std::ranges::count(
          std::array{"jsonencode", "toset", "tomap", "tolist", "tostring", "trimspace", "chomp", "abspath"},
          name) > 0)
    return std::move(arguments[0]);
  if ((name != "file" && name != "templatefile") || arguments[0].word().empty()) return {};
  try {
    sources_.push_back(files_.source(std::filesystem::path(folder_ + std::string(arguments[0].word()))
                                         .lexically_normal()
                                         .generic_string()));
  } catch (const FileError&) {
    return {};
  }
  const SourcePtr file = sources_.back();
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
