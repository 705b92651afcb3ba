#include "workspace/catalog_files.h"

#include <filesystem>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/sql.h"
#include "syntax/parser.h"
#include "text/format.h"
#include "text/glob.h"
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
    // A configuration may list any file, and its text may be a secret.
    throw InputError(formatted(
        "{}:{}:{}: a catalog must be SQL DDL or an export of tables, and the SQL here does not parse",
        file.path(), at.line, at.column));
  }
}

}  // namespace

bool CatalogReader::add(const std::string& folder, const std::string& pattern) {
  const size_t wildcard = pattern.find_first_of("*?[");
  const size_t slash = wildcard == std::string::npos ? pattern.size() : pattern.rfind('/', wildcard);
  const fs::path root =
      (slash == std::string::npos ? fs::path(folder) : fs::path(folder) / pattern.substr(0, slash))
          .lexically_normal();
  std::vector<std::string> globs = {"**/*.[sS][qQ][lL]", "**/metadata.yaml", "**/*.tf"};
  if (wildcard != std::string::npos) {
    globs = {pattern.substr(slash + 1)};
  } else if (!files_.is_folder(root.generic_string())) {
    add_file(shown_path(root.generic_string()));
    return true;
  }
  bool has_match = false;
  const std::vector<std::string> below = files_.files_below(root.generic_string(), Files::Hidden::kInclude);
  for (const std::string& glob : globs) {
    for (const std::string& path : below) {
      if (!matches_glob(glob, path)) continue;
      add_file(shown_path((root / path).generic_string()));
      has_match = true;
    }
  }
  return has_match;
}

void CatalogReader::add_file(const std::string& path) {
  // A pipe can be read only once, so its text is held.
  OverlayFiles held(files_);
  if (files_.real_path(path).empty()) held.put(path, files_.read(path));
  if (const Frontend* frontend = frontend_for(path); frontend != nullptr && frontend->is_host) {
    for (TablePtr& table : frontend->read(held.source(path), {held, values_}).declared)
      ddl_.add(std::move(table));
    return;
  }
  if (!lower_case(path).ends_with(".sql") && exported_.add_file(held, path)) return;
  const SourcePtr file = held.source(path);
  if (trim(file->text()).empty()) exported_.warnings.push_back(history::empty_catalog_warning(path));
  for (const Unit& unit : sql_units(file, values_)) {
    std::vector<TablePtr> tables = declared_tables(unit.script, unit.map);
    if (unit.assumed.empty()) require_readable(unit, !tables.empty());
    for (TablePtr& table : tables) ddl_.add(std::move(table));
  }
}

CatalogFiles CatalogReader::finish() { return {std::move(ddl_), exported_.declare(), exported_.warnings}; }

namespace {

std::optional<CatalogFiles> read_alone(Files& files, const std::string& path) {
  const TemplateValues values;
  CatalogReader reader(files, values);
  try {
    reader.add_file(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
  return reader.finish();
}

}  // namespace

bool is_catalog(Files& files, const std::string& path) {
  const std::optional<CatalogFiles> read = read_alone(files, path);
  return read && !read->ddl.empty() && !is_glob(path);
}

bool is_readable_catalog(Files& files, const std::string& path) {
  return read_alone(files, path).has_value();
}

}  // namespace prunelint
