// Dependencies run one way: down the table of docs/architecture.md.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

// The files of the product, as they are included, with what each includes.
using Includes = std::map<std::string, Strings>;

Includes includes_of_product() {
  const std::string opening = "#include \"";
  Includes includes;
  for (const std::string folder : {"src", "rules"}) {
    const std::filesystem::path root = PRUNELINT_ROOT;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      Strings& list =
          includes[entry.path().lexically_relative(folder == "src" ? root / folder : root).generic_string()];
      for (const std::string& line : split(read_file(entry.path()), '\n')) {
        if (line.starts_with(opening)) list.push_back(split(line, '"')[1]);
      }
    }
  }
  return includes;
}

// The folders of the table, each after all that it may use.
Strings documented_layers() {
  Strings layers;
  for (const std::string& line : split(read_file(PRUNELINT_ROOT "/docs/architecture.md"), '\n')) {
    if (line.starts_with("| `src/")) layers.push_back(split(line, '`')[1].substr(4));
    if (line.starts_with("| `rules/")) layers.emplace_back("rules/");
  }
  return layers;
}

Strings wrong_includes(Includes includes, const Strings& layers) {
  const auto layer_of = [&layers](const std::string& path) {
    return std::ranges::find_if(layers,
                                [&path](const std::string& layer) { return path.starts_with(layer); });
  };
  Strings wrong;
  for (const auto& [file, list] : includes) {
    if (layer_of(file) == layers.end()) wrong.push_back(file);
    for (const std::string& header : list) {
      const bool is_parser = header == "BigQuery.h" || header == "Host.h" || header == "Jinja.h" ||
                             header == "syntax/lexeme.h" || header == "syntax/lexer.h";
      const bool drives_parser = file.starts_with("syntax/") || file.starts_with("frontends/jinja/") ||
                                 file.starts_with("frontends/hosts/");
      if ((includes.contains(header) && layer_of(header) > layer_of(file)) || (is_parser && !drives_parser))
        wrong.push_back(file);
    }
  }
  // What is left when no file can be taken away is a cycle, or leads into one.
  const auto is_left = [&includes](const std::string& header) { return includes.contains(header); };
  while (std::erase_if(includes,
                       [&](const auto& entry) { return std::ranges::none_of(entry.second, is_left); }) > 0)
    continue;
  for (const auto& [file, list] : includes) wrong.push_back(file);
  return wrong;
}

TEST_CASE("each folder includes only those above it, and no header includes itself") {
  const Strings layers = documented_layers();
  const Includes includes = includes_of_product();
  for (const std::string& file : wrong_includes(includes, layers)) FAIL_CHECK(file);

  for (const char* header :
       {"cli/cli.h", "BigQuery.h", "analysis/script/analyze.h", "analysis/state/scalar.h"}) {
    Includes spoiled = includes;
    spoiled.at("analysis/facts/facts.h").emplace_back(header);
    CHECK_MESSAGE(!wrong_includes(spoiled, layers).empty(), header);
  }
}

}  // namespace
}  // namespace prunelint::testing
