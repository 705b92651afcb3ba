#include <algorithm>

#include "frontends/dbt/data_values.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/render.h"
#include "frontends/jinja/spelling.h"
#include "syntax/holes.h"
#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

// Git may have changed the line ends since dbt read the file.
std::string without_returns(std::string_view text) {
  std::string plain(trim(text));
  std::erase(plain, '\r');
  return plain;
}

// Whether `listed` is `ours` with its holes filled. A run date then stays a hole, as it should.
bool fills_holes(const Value& ours, const Value& listed) {
  if (ours.list() != nullptr && listed.list() != nullptr)
    return ours.list()->tail.empty() &&
           std::ranges::equal(ours.list()->items, listed.list()->items, fills_holes);
  if (jinja::is_known(ours) || ours.text() == nullptr) return jinja::equals(ours, listed);
  std::string_view rest = listed.characters();
  bool has_words = false;
  for (const std::string_view part : between_holes(ours.characters())) {
    const size_t at = rest.find(part);
    if (at == std::string_view::npos) return false;
    rest.remove_prefix(at + part.size());
    has_words = has_words || !trim(part).empty();
  }
  return has_words;
}

}  // namespace

bool is_listed_as_it_is(const Project& project, const Model& model) {
  if (model.listed == nullptr || !model.package->has_source()) return model.listed != nullptr;
  const std::string code = without_returns((*model.listed)["raw_code"].text);
  const std::string file = without_returns(project.text_of(model).file->text());
  // A snapshot's code is only the inside of its block.
  return model.kind == Model::Kind::kModel ? !code.empty() && code == file
                                           : file.find(code) != std::string::npos;
}

bool add_listed_config(const Project& project, const Model& model, Config& config) {
  const SourcePtr& file = project.text_of(model).file;
  const bool knows_little = config.in_doubt || !model.package->has_source();
  bool other_vars = false;
  for (const auto& [key, node] : (*model.listed)["config"].entries) {
    if (!shapes_statement(key->text) && key->text != "meta") continue;
    const ConfigEntry* ours = config.find(key->text);
    if (!knows_little && (ours == nullptr || is_hook(key->text) || jinja::is_constant(ours->value))) continue;
    const Value listed = value_of(*node);
    if (ours != nullptr && !is_hook(key->text) && fills_holes(ours->value, listed)) continue;
    other_vars =
        other_vars || (ours != nullptr && jinja::is_known(ours->value) && !jinja::is_constant(ours->value));
    const std::string_view at = ours != nullptr ? ours->at : first_line(model, project.text_of(model));
    config.entries.push_back(
        {key->text, anchored(listed, {}, at), Layer::kManifest, at, ours != nullptr ? ours->file : file});
  }
  // What the manifest leaves out is not set.
  for (ConfigEntry& entry : config.entries) {
    if (shapes_statement(entry.key) && !jinja::is_known(entry.value) &&
        (*model.listed)["config"][entry.key].is_null())
      entry.value = jinja::None();
  }
  config.in_doubt = false;
  return other_vars;
}

}  // namespace prunelint::dbt
