#include "workspace/project.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/sql.h"
#include "rules/table.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/glob.h"
#include "text/input_limits.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

SourcePtr read_setting_file(const Files& files, const std::string& path) {
  try {
    return std::make_shared<SourceFile>(path, files.read(path));
  } catch (const LimitExceeded& limit) {
    throw InputError(path + ": " + limit.what());
  }
}

std::string shown(const fs::path& path) {
  return path.lexically_proximate(fs::current_path()).generic_string();
}

// A catalog that is silently half read would make findings come and go.
void require_readable(const Unit& unit, bool declares_tables) {
  ScriptParser parser(unit.script);
  while (const ast::Statement* statement = parser.next()) {
    const auto* unparsed = std::get_if<ast::Unparsed>(&statement->body);
    const bool is_ddl = same_name(statement->keyword, "CREATE") || same_name(statement->keyword, "ALTER");
    if (unparsed == nullptr || !unparsed->is_syntax_error || (declares_tables && !is_ddl)) continue;
    const SourceFile& file = *unit.map->file();
    const Position at = file.position(unit.map->locate(unparsed->where).value_or(Location()).span.begin);
    throw InputError(formatted("{}:{}:{}: a catalog must be SQL DDL: {}", file.path(), at.line, at.column,
                               unparsed->message));
  }
}

void add_catalog_file(const Files& files, const std::string& path, const TemplateValues& values,
                      Declarations& catalog) {
  for (const Unit& unit : sql_units(read_setting_file(files, path), values)) {
    std::vector<TablePtr> tables = declared_tables(unit.script, unit.map);
    if (unit.assumed.empty()) require_readable(unit, !tables.empty());
    for (TablePtr& table : tables) catalog.add(std::move(table));
  }
}

// The files that a path, a folder or a glob stands for, in order.
std::vector<std::string> expand(const fs::path& base, const std::string& pattern) {
  const size_t wildcard = pattern.find_first_of("*?[");
  const size_t slash = wildcard == std::string::npos ? pattern.size() : pattern.rfind('/', wildcard);
  const fs::path root =
      (slash == std::string::npos ? base : base / pattern.substr(0, slash)).lexically_normal();
  std::error_code error;
  if (wildcard == std::string::npos && !fs::is_directory(root, error)) return {shown(root)};
  const std::string glob = wildcard == std::string::npos ? "**/*.[sS][qQ][lL]" : pattern.substr(slash + 1);
  std::vector<std::string> paths;
  for (fs::recursive_directory_iterator entry(root, error); !error && entry != end(entry);
       entry.increment(error)) {
    const bool matches = matches_glob(glob, entry->path().lexically_relative(root).generic_string());
    if (std::error_code ignored; matches && entry->is_regular_file(ignored))
      paths.push_back(shown(entry->path()));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

bool is_catalog(const Files& files, const std::string& path) {
  Declarations tables;
  try {
    add_catalog_file(files, path, {}, tables);
  } catch (const InputError&) {
    return false;
  }
  return !tables.empty() && !is_glob(path);
}

std::string absolute_path(const std::string& path) {
  std::string result = fs::absolute(path.empty() ? "." : path).lexically_normal().generic_string();
  if (result.ends_with('/')) result.pop_back();
  return result;
}

std::string parent_of(const std::string& absolute) { return absolute.substr(0, absolute.rfind('/')); }

bool Project::excludes(std::string_view absolute_path) const {
  return absolute_path.starts_with(folder) && excluded.hides(absolute_path.substr(folder.size()));
}

Projects::Projects(const Files& files, const std::optional<std::string>& config_path,
                   const std::vector<std::string>& catalog_paths)
    : files_(files) {
  if (config_path) forced_ = &load(absolute_path(*config_path));
  for (const std::string& given : catalog_paths) {
    std::error_code error;
    const std::vector<std::string> paths = fs::exists(given, error) && !fs::is_directory(given, error)
                                               ? std::vector{given}
                                               : expand(fs::current_path(), given);
    if (paths.empty()) throw InputError(given + ": no catalog file is there");
    for (const std::string& path : paths) add_catalog_file(files_, path, {}, given_catalog_);
  }
}

const Project& Projects::above(const std::string& folder) {
  if (forced_ != nullptr) return *forced_;
  const Project*& known = by_folder_[folder];
  if (known != nullptr) return *known;
  std::error_code error;
  const size_t slash = folder.rfind('/');
  if (fs::exists(folder + "/" + std::string(kConfigFileName), error)) return *(known = &in(folder));
  return *(known = slash == std::string::npos ? &unconfigured_ : &above(folder.substr(0, slash)));
}

const Project& Projects::in(const std::string& folder) {
  return forced_ != nullptr ? *forced_ : load(folder + "/" + std::string(kConfigFileName));
}

const Project& Projects::load(const std::string& path) {
  const auto [entry, is_new] = by_path_.try_emplace(path);
  Project& project = entry->second;
  if (!is_new) return project;
  project.folder = path.substr(0, path.rfind('/') + 1);
  project.config = parse_config(read_setting_file(files_, shown(path)), rules::names(), rules::groups());
  for (const Config::Pattern& pattern : project.config.exclude) {
    project.excluded.add(pattern.text.starts_with("./") ? pattern.text.substr(1) : pattern.text);
  }
  for (const Config::Pattern& pattern : project.config.catalog) {
    const std::vector<std::string> paths = expand(project.folder, pattern.text);
    if (paths.empty())
      throw InputError(formatted("{}: no file matches the catalog `{}`", pattern.place, pattern.text));
    for (const std::string& catalog : paths)
      add_catalog_file(files_, catalog, project.config.template_values, project.catalog_files);
  }
  return project;
}

}  // namespace prunelint
