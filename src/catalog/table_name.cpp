#include "catalog/table_name.h"

#include "text/ascii.h"

namespace prunelint {

std::string table_key(std::string_view name) {
  const size_t dollar = name.rfind('$');
  if (dollar != std::string_view::npos && dollar + 1 < name.size() && is_digit(name[dollar + 1])) {
    name = name.substr(0, dollar);
  }
  std::string key(name);
  if (name.find('{') != std::string_view::npos) std::erase_if(key, is_space);
  return key;
}

std::string_view without_first_part(std::string_view name) {
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '{') ++depth;
    if (name[i] == '}') --depth;
    if (name[i] == '.' && depth == 0) return name.substr(i + 1);
  }
  return {};
}

std::string_view without_templated_project(std::string_view name) {
  const std::string_view rest = without_first_part(name);
  const bool has_templated_project =
      !without_first_part(rest).empty() &&
      name.substr(0, name.size() - rest.size()).find('{') != std::string_view::npos;
  return has_templated_project ? rest : name;
}

std::string_view last_part(std::string_view name) {
  if (!name.ends_with('.') && name.find('{') == std::string_view::npos)
    return name.substr(name.rfind('.') + 1);
  for (std::string_view rest = name; !rest.empty(); rest = without_first_part(rest)) name = rest;
  return name;
}

bool is_all_template(std::string_view name) { return last_part(name).find_first_of("{$%") == 0; }

bool same_table(std::string_view key, std::string_view other_key) {
  if (key.size() < other_key.size()) key.swap(other_key);
  return key.ends_with(other_key) &&
         (key.size() == other_key.size() || key[key.size() - other_key.size() - 1] == '.');
}

}  // namespace prunelint
