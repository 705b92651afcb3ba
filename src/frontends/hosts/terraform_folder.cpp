#include "frontends/hosts/terraform_folder.h"

#include <algorithm>

#include "frontends/hosts/units.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::hosts {
namespace {

std::string_view without_json(std::string_view path) {
  return path.substr(0, path.size() - (path.ends_with(".json") ? 5 : 0));
}
bool is_values_file(std::string_view name) { return without_json(name).ends_with(".tfvars"); }
bool is_of_module(std::string_view name) { return name.ends_with(".tf") || is_values_file(name); }
bool is_loaded_last(std::string_view path) { return without_json(path).ends_with(".auto.tfvars"); }
bool is_loaded_unasked(std::string_view path) {
  return is_loaded_last(path) || without_json(path.substr(path.rfind('/') + 1)) == "terraform.tfvars";
}

// A JSON object is an expression of Terraform too.
Nodes value_given_in(const TerraformFolder::File& file, std::string_view name) {
  if (!file.source->path().ends_with(".json")) return attribute_in(file.nodes, name);
  for (const Nodes object : split(file.nodes, {"\n"})) {
    if (object[0].parts.empty()) continue;
    for (const Nodes member : split(object[0].parts[0].parts, {",", "\n"})) {
      if (member.size() > 2 && member[0].text == formatted("\"{}\"", name)) return member.subspan(2);
    }
  }
  return {};
}

TerraformFolder::File parsed(SourcePtr source) {
  TerraformFolder::File file{std::move(source)};
  try {
    file.nodes = parse(file.source->text(), Language::kTerraform);
  } catch (const Unreadable& fault) {
    file.problem = problem_of(fault);
  } catch (const LimitExceeded& limit) {
    file.problem = {limit.what()};
  }
  return file;
}

bool is_sensitive(const Block& variable) {
  const Nodes setting = attribute_in(variable.body->parts, "sensitive");
  return !setting.empty() && setting[0].text != "false";
}

// The folder's own values win over the default. One that only some runs are given leaves the variable open.
Nodes value_of_variable(const Block& variable, const TerraformFolder& folder) {
  if (is_sensitive(variable)) return {};
  Nodes value = attribute_in(variable.body->parts, "default");
  // The caller of a shared module sets its numbers, such as a lookback.
  if (!value.empty() && is_digit(value[0].text[0]) &&
      absolute_path(folder.path + ".").find("/modules/") != std::string::npos)
    value = {};
  std::vector<std::string_view> others;
  bool is_set_last = false;
  for (const TerraformFolder::File& file : folder.files) {
    const std::string& path = file.source->path();
    const Nodes given = is_values_file(path) ? value_given_in(file, variable.labels[1]) : Nodes();
    if (given.empty()) continue;
    if (!is_loaded_unasked(path)) {
      others.push_back(source_of(given));
    } else if (is_loaded_last(path) || !is_set_last) {
      value = given;
      is_set_last = is_loaded_last(path);
    }
  }
  return std::ranges::count(others, source_of(value)) == std::ssize(others) ? value : Nodes();
}

void add_definitions(const Block& block, TerraformFolder& folder) {
  const std::vector<std::string_view>& labels = block.labels;
  if (labels[0] == "variable" && labels.size() == 2)
    folder.definitions[formatted("var.{}", labels[1])] = value_of_variable(block, folder);
  const bool is_resource = labels[0] == "resource" && labels.size() == 3;
  if (!is_resource && labels[0] != "locals") return;
  const std::string owner = is_resource ? formatted("{}.{}", labels[1], labels[2]) : "local";
  for (const Nodes line : split(block.body->parts, {"\n"})) {
    if (line.size() > 2 && line[1].is_mark("="))
      folder.definitions[formatted("{}.{}", owner, line[0].text)] = line.subspan(2);
  }
}

std::vector<std::string> configuration_in(const Files& files, const std::string& folder) {
  std::vector<std::string> paths;
  for (const FolderEntry& entry : files.list(folder).entries) {
    if (!entry.is_folder && entry.name.ends_with(".tf")) paths.push_back(folder + entry.name);
  }
  return paths;
}

}  // namespace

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

TerraformFolder read_terraform_folder(const SourcePtr& file, const Files& files) {
  TerraformFolder folder{file->path().substr(0, file->path().rfind('/') + 1)};
  std::vector<SourcePtr> sources = {file};
  for (const FolderEntry& entry : files.list(folder.path).entries) {
    const std::string path = folder.path + entry.name;
    try {
      if (is_of_module(entry.name) && path != file->path()) sources.push_back(files.source(path));
    } catch (const FileError&) {
      continue;  // It is reported when it is checked itself.
    }
  }
  std::ranges::sort(sources, {}, &SourceFile::path);
  for (SourcePtr& source : sources) folder.files.push_back(parsed(std::move(source)));
  for (const TerraformFolder::File& each : folder.files) {
    for (const Block& block : blocks_in(each.nodes)) add_definitions(block, folder);
  }
  return folder;
}

std::vector<std::string> terraform_files_affected_by(const Files& files, const std::string& path) {
  constexpr int kMostLevelsUp = 3;
  std::string folder = path.substr(0, path.rfind('/') + 1);
  if (is_of_module(path)) return configuration_in(files, folder);
  const auto names_it = [&files, name = path.substr(folder.size())](const std::string& other) {
    try {
      return files.read(other).find(name) != std::string::npos;
    } catch (const FileError&) {
      return false;
    }
  };
  for (int level = 0; level <= kMostLevelsUp; ++level) {
    std::vector<std::string> module = configuration_in(files, folder);
    if (std::ranges::any_of(module, names_it)) return module;
    if (folder.size() <= 1) break;
    folder.resize(folder.rfind('/', folder.size() - 2) + 1);
  }
  return {};
}

}  // namespace prunelint::hosts
