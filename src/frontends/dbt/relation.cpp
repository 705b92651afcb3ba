#include "frontends/dbt/relation.h"

#include "catalog/table_name.h"
#include "frontends/jinja/call.h"
#include "frontends/jinja/spelling.h"
#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

using jinja::Call;
using jinja::Value;

// A project or a dataset may differ under another dbt target.
Value part_value(const std::string& part, std::string_view unknown) {
  if (part.empty() || part == kTargetDataset) return Value::hole(unknown);
  const bool has_hole = part.find('{') != std::string::npos;
  return Value::of_text(DerivedText(part, {},
                                    has_hole || unknown.starts_with("target.")
                                        ? std::make_shared<Setting>(Setting{{}, has_hole})
                                        : nullptr));
}

Relation changed(Relation relation, std::string_view method, const Call& call) {
  const jinja::Dict* path = call.get(std::string_view::npos, "path").dict();
  const auto change = [&](std::string& part, std::string_view name) {
    const Value* in_path = path != nullptr ? path->find(name) : nullptr;
    const Value& given = in_path != nullptr ? *in_path : call.get(std::string_view::npos, name);
    if (given.is_absent() || method == "quote") return;
    if (method != "include") part = name_part(given);
    if (method == "include" && !jinja::is_truthy(given)) part.clear();
  };
  change(relation.project, "database");
  change(relation.dataset, "schema");
  change(relation.table, "identifier");
  return relation;
}

class RelationObject final : public jinja::Object {
 public:
  RelationObject(Relation relation, std::string filtered)
      : relation_(std::move(relation)), filtered_(std::move(filtered)) {}

  std::string text() const override { return filtered_.empty() ? relation_.sql() : filtered_; }

  std::optional<Value> attribute(std::string_view name) const override {
    if (name == "database" || name == "project") return part_value(relation_.project, "target.project");
    if (name == "schema" || name == "dataset") return part_value(relation_.dataset, "target.schema");
    if (name == "identifier" || name == "name" || name == "table") return part_value(relation_.table, name);
    if (name == "type") return Value::of_text("table");
    if (name == "is_table" || name == "is_view" || name == "is_cte")
      return Value::of_bool(name == "is_table");
    if (name != "render" && name != "include" && name != "quote" && name != "incorporate" &&
        name != "replace_path")
      return std::nullopt;
    return jinja::function_value(name, [relation = relation_, method = std::string(name)](
                                           jinja::Evaluator& /*evaluator*/, const Call& call) {
      return method == "render" ? Value::of_text(relation.sql())
                                : relation_value(changed(relation, method, call));
    });
  }

 private:
  Relation relation_;
  std::string filtered_;
};

std::string dotted(const Relation& relation, std::string_view quote) {
  std::string name;
  for (const std::string* part : {&relation.project, &relation.dataset, &relation.table}) {
    if (!part->empty()) name.append(name.empty() ? "" : ".").append(quote).append(*part).append(quote);
  }
  return name;
}

}  // namespace

std::string Relation::sql() const { return dotted(*this, "`"); }

std::string Relation::key() const { return table_key(dotted(*this, "")); }

Value relation_value(Relation relation, std::string filtered) {
  return Value::make<RelationObject>(std::move(relation), std::move(filtered));
}

std::string name_part(const Value& value) {
  if (value.is_absent()) return {};
  std::string part(trim(jinja::text_of(value).text()));
  std::erase(part, '`');
  if (!jinja::is_known(value)) std::erase_if(part, is_space);
  return part;
}

}  // namespace prunelint::dbt
