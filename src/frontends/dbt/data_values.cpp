#include "frontends/dbt/data_values.h"

#include <cstdlib>

#include "catalog/calendar.h"
#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

DerivedText text_in(const DataNode& node) {
  const size_t at = node.source.substr(0, node.text.size() + 1).find(node.text);
  if (at == std::string_view::npos) return DerivedText(node.text, node.source);
  DerivedText text;
  text.copy(node.source.substr(at, node.text.size()), DerivedText::Tie::kQuoted);
  return text;
}

}  // namespace

Value value_of(const DataNode& node, jinja::Evaluator* evaluator) {
  const jinja::WalkGuard guard;
  switch (node.kind) {
    case DataNode::Kind::kNull: return jinja::None();
    case DataNode::Kind::kBool: return Value::of_bool(node.truth);
    case DataNode::Kind::kNumber: {
      const std::optional<int64_t> whole = parse_integer(node.text);
      return whole ? Value::of_int(*whole) : Value::of_float(std::strtod(node.text.c_str(), nullptr));
    }
    case DataNode::Kind::kText:
      return evaluator != nullptr ? evaluator->render_string(text_in(node)) : Value::of_text(text_in(node));
    case DataNode::Kind::kList: {
      jinja::List list;
      for (const DataNode* item : node.items) list.items.push_back(value_of(*item, evaluator));
      return Value::of(std::move(list));
    }
    default: {
      jinja::Dict dict;
      for (const auto& [key, value] : node.entries)
        dict.set(Value::of_text(text_in(*key)), value_of(*value, evaluator));
      return Value::of(std::move(dict));
    }
  }
}

Value anchored(const Value& value, std::string_view home, std::string_view fallback) {
  const jinja::WalkGuard guard;
  Value result = value;
  if (value.text() != nullptr) {
    result = Value::of_text(value.text()->anchored(home, fallback));
  } else if (value.list() != nullptr) {
    jinja::List list = *value.list();
    for (Value& item : list.items) item = anchored(item, home, fallback);
    result = Value::of(std::move(list));
  } else if (value.dict() != nullptr) {
    jinja::Dict dict = *value.dict();
    for (auto& entry : dict.entries) entry.second = anchored(entry.second, home, fallback);
    result = Value::of(std::move(dict));
  }
  result.setting = value.setting;
  return result;
}

std::string_view origin_of(const Value& value) {
  if (value.list() != nullptr && !value.list()->items.empty()) return origin_of(value.list()->items[0]);
  return value.characters().empty() ? std::string_view() : value.text()->pieces()[0].origin;
}

}  // namespace prunelint::dbt
