#include "frontends/framework.h"

#include <algorithm>

#include "data/document.h"
#include "frontends/jinja/spelling.h"

namespace prunelint {
namespace {

// Empty unless each part is an assignment.
std::string assignments_as_yaml(std::string_view text) {
  std::string yaml;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(','));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    const std::string_view name = trim(part.substr(0, part.find('=')));
    if (part.find('=') == std::string_view::npos || name.empty() || !std::ranges::all_of(name, is_word_char))
      return {};
    yaml.append(name)
        .append(": ")
        .append(jinja::string_literal(part.substr(part.find('=') + 1), '"'))
        .append("\n");
  }
  return yaml;
}

}  // namespace

std::shared_ptr<const Document> parse_vars(const std::string& text) {
  const std::string assignments = assignments_as_yaml(text);
  std::shared_ptr<const Document> vars =
      parse_yaml(std::make_shared<SourceFile>("--vars", assignments.empty() ? text : assignments));
  if (vars->problem) throw InputError("--vars: " + vars->problem->message);
  // `{days:3}` is valid YAML for a key with no value.
  const auto lacks_space = [](const DataNode::Entry& entry) {
    return entry.value->is_null() && entry.key->text.find(':') != std::string::npos;
  };
  if ((vars->root().kind != DataNode::Kind::kMap && !vars->root().is_null()) ||
      std::ranges::any_of(vars->root().entries, lacks_space))
    throw InputError("--vars: expected a YAML map such as '{days: 3}', or a list such as days=3,mode=full");
  return vars;
}

}  // namespace prunelint
