#include "frontends/dbt/tables.h"

#include <unordered_set>
#include <utility>

#include "catalog/table_name.h"
#include "catalog/view.h"
#include "frontends/body.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/render.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::dbt {
namespace {

Definition define(const Project& project, const Model& model, const Identity& identity) {
  const auto table = std::make_shared<Table>(*identity.table);

  Definition definition{table, {}, nullptr, true};
  const jinja::Allowance allowance;
  try {
    jinja::VariantSearch variants;
    Rendering rendering = render_model(project, model, identity.relation, variants);
    // One variant of the template does not prove what a view lets through.
    if (!variants.assumed().empty() || project.text_of(model).problem) return definition;
    definition.moves_with_time = moves_with_time(rendering.body);
    definition.references = std::move(rendering.references);

    if (has_value_holes(rendering.body)) {
      Body body = readable_body(std::move(rendering.body));
      if (body.trust < Trust::kWhole) return definition;
      rendering.body = std::move(body.text);
    }
    const auto map = std::make_shared<SourceMap>(project.text_of(model).file);
    definition.query = std::make_shared<View>(map, map->adopt(std::move(rendering.body)).text());
    if (identity.view != nullptr && !table->partitioning) table->view = definition.query;
  } catch (const LimitExceeded&) {
    return definition;  // The error is reported when the model itself is checked.
  }
  return definition;
}

// Whether a table that each run replaces may hold only that run's rows.
bool may_be_a_batch(const Project& project, const Identity& table) {
  std::vector<const Identity*> pending = {&table};
  std::unordered_set<const Identity*> seen = {&table};
  while (!pending.empty()) {
    const Definition& definition = definition_of(project, *pending.back());
    pending.pop_back();
    if (definition.moves_with_time) return true;
    for (const auto& [key, input] : definition.references) {
      if ((input->view != nullptr || input->rebuilt != nullptr) && seen.insert(input).second)
        pending.push_back(input);
    }
  }
  return false;
}

class Finder {
 public:
  Finder(const Project& project, References references, TablePtr own, Naming naming)
      : project_(project), references_(std::move(references)), own_(std::move(own)), naming_(naming) {}

  TablePtr find(std::string_view key) {
    if (own_ && own_->name == key) return own_;
    const auto referenced = references_.find(key);
    const Identity* identity = referenced != references_.end() ? referenced->second : spelled_out(key);
    if (identity == nullptr) return nullptr;
    if (identity->view != nullptr) {
      const Definition& definition = definition_of(project_, *identity);
      references_.insert(definition.references.begin(), definition.references.end());
      return definition.table;
    }
    if (identity->rebuilt == nullptr && identity->incremental == nullptr) return identity->table;
    const auto table = std::make_shared<Table>(*identity->table);
    table->rebuilt =
        identity->rebuilt != nullptr && table->partitions() != nullptr && may_be_a_batch(project_, *identity);
    (identity->rebuilt != nullptr ? table->built_by : table->loaded_by) = [this, identity] {
      const Definition& definition = definition_of(project_, *identity);
      references_.insert(definition.references.begin(), definition.references.end());
      return definition.query && !definition.query->is_too_wide_to_follow() ? definition.query : nullptr;
    };
    return table;
  }

 private:
  // Finds a table that is named without `ref` or `source`.
  const Identity* spelled_out(std::string_view key) const {
    const std::string_view name = last_part(key);
    if (name == key) return nullptr;
    bool may_be_a_source = false;
    for (const Properties::Entry& entry : project_.properties(project_.own()).source_tables(name)) {
      const Identity& source = source_identity(project_, (*entry.parent)["name"].text, name);
      if (same_table(key, source.table->name)) return &source;
      may_be_a_source = may_be_a_source || source.table->name.find('{') != std::string::npos;
    }
    if (project_.models_named(name).empty()) return nullptr;
    const Reference reference{name};
    const Identity& identity = referenced_model(project_, project_.own(), reference);
    // A real run may have used another target than the profile's.
    const bool fits = naming_ == Naming::kDbts && identity.relation.table == name && !may_be_a_source;
    return fits || same_table(key, identity.table->name) ? &identity : nullptr;
  }

  const Project& project_;
  References references_;
  TablePtr own_;
  Naming naming_;
};

}  // namespace

const Definition& definition_of(const Project& project, const Identity& identity) {
  const Model* stored = identity.rebuilt != nullptr ? identity.rebuilt : identity.incremental;
  const Model& model = identity.view != nullptr ? *identity.view : *stored;
  return model.definition.get([&] { return define(project, model, identity); });
}

bool may_be_ephemeral(const Project& project, const Identity& identity) {
  const Parsed* parsed = identity.view != nullptr ? settled_parse(project, *identity.view) : nullptr;
  return identity.view != nullptr &&
         (parsed == nullptr || parsed->config.word("materialized") == "ephemeral");
}

TableFinder table_finder(const Project& project, References references, TablePtr own, Naming naming) {
  return [finder = std::make_shared<Finder>(project, std::move(references), std::move(own), naming)](
             std::string_view key) { return finder->find(key); };
}

}  // namespace prunelint::dbt
