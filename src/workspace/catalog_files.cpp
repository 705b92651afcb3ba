#include "workspace/catalog_files.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/sql.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/glob.h"
#include "text/input_limits.h"
#include "workspace/overlay.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

// A catalog that is silently half read would make findings come and go.
void require_readable(const Unit& unit, bool declares_tables) {
  ScriptParser parser(unit.script);
  while (const ast::Statement* statement = parser.next()) {
    const auto* unparsed = std::get_if<ast::Unparsed>(&statement->body);
    const bool is_ddl = same_name(statement->keyword, "CREATE") || same_name(statement->keyword, "ALTER");
    if (unparsed == nullptr || !unparsed->is_syntax_error || (declares_tables && !is_ddl)) continue;
    const SourceFile& file = *unit.map->file();
    const Position at = file.position(unit.map->locate(unparsed->where).value_or(Location()).span.begin);
    throw InputError(formatted("{}:{}:{}: a catalog must be SQL DDL or an export of tables: {}", file.path(),
                               at.line, at.column, unparsed->message));
  }
}

std::vector<std::string> files_matching(const fs::path& root, const std::string& glob) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error); !error && entry != end(entry);
       entry.increment(error)) {
    const bool matches = matches_glob(glob, entry->path().lexically_relative(root).generic_string());
    if (std::error_code ignored; matches && entry->is_regular_file(ignored))
      paths.push_back(shown_path(entry->path().generic_string()));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

SourcePtr read_setting_file(const Files& files, const std::string& path) {
  try {
    return std::make_shared<SourceFile>(path, files.read(path));
  } catch (const LimitExceeded& limit) {
    throw InputError(path + ": " + limit.what());
  }
}

std::string shown_path(const std::string& absolute) {
  return fs::path(absolute).lexically_proximate(fs::current_path()).generic_string();
}

bool CatalogReader::add(const std::string& folder, const std::string& pattern) {
  const size_t wildcard = pattern.find_first_of("*?[");
  const size_t slash = wildcard == std::string::npos ? pattern.size() : pattern.rfind('/', wildcard);
  const fs::path root =
      (slash == std::string::npos ? fs::path(folder) : fs::path(folder) / pattern.substr(0, slash))
          .lexically_normal();
  std::vector<std::string> paths = {shown_path(root.generic_string())};
  if (wildcard != std::string::npos) {
    paths = files_matching(root, pattern.substr(slash + 1));
  } else if (std::error_code error; fs::is_directory(root, error)) {
    paths = files_matching(root, "**/*.[sS][qQ][lL]");
    std::ranges::move(files_matching(root, "**/metadata.yaml"), std::back_inserter(paths));
  }
  for (const std::string& path : paths) add_file(path);
  return !paths.empty();
}

void CatalogReader::add_file(const std::string& path) {
  try {
    // A pipe can be read only once, so its text is held.
    OverlayFiles held(files_);
    if (files_.real_path(path).empty()) held.put(path, files_.read(path));
    if (!lower_case(path).ends_with(".sql") && exported_.add_file(held, path)) return;
    for (const Unit& unit : sql_units(read_setting_file(held, path), values_)) {
      std::vector<TablePtr> tables = declared_tables(unit.script, unit.map);
      if (unit.assumed.empty()) require_readable(unit, !tables.empty());
      for (TablePtr& table : tables) ddl_.add(std::move(table));
    }
  } catch (const LimitExceeded& limit) {
    throw InputError(path + ": " + limit.what());
  }
}

CatalogFiles CatalogReader::finish() { return {std::move(ddl_), exported_.declare(), exported_.warnings}; }

bool is_catalog(Files& files, const std::string& path) {
  const TemplateValues values;
  CatalogReader reader(files, values);
  try {
    reader.add_file(path);
  } catch (const InputError&) {
    return false;
  }
  return !reader.finish().ddl.empty() && !is_glob(path);
}

}  // namespace prunelint
