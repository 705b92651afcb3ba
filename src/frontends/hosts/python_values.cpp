#include "frontends/hosts/python_values.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "frontends/hosts/python_bindings.h"
#include "frontends/hosts/python_strings.h"
#include "frontends/hosts/syntax.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::hosts {
namespace {

// It is one name or literal, so reading it twice changes nothing.
bool is_plain_key(const Node& brackets) {
  return brackets.parts.size() == 1 && brackets.parts[0].parts.size() == 1 &&
         brackets.parts[0].parts[0].kind != Node::Kind::kGroup;
}

class PythonReader {
 public:
  PythonReader(std::string_view source, bool (*is_wanted)(std::string_view))
      : source_(source), is_wanted_(is_wanted) {}

  PythonModule run() {
    const std::vector<Node> nodes = parse(source_, Language::kPython);
    const std::vector<Nodes> lines = split(nodes, {"\n", ";"});
    for (const Nodes line : lines) {
      if (word_of(line[0]) != "global" && word_of(line[0]) != "nonlocal") continue;
      for (const std::string_view name : names_bound_in(line).outer) outer_names_.insert(name);
    }
    for (const Nodes line : lines) note_bindings(line, statement(line));
    const auto is_rebound = [this](const std::string& binding) {
      return times_bound_[binding] > 1 || outer_names_.contains(binding.substr(binding.find(' ') + 1));
    };
    for (PythonModule::Text& text : module_.texts)
      text.value.is_replaceable = std::ranges::any_of(text.value.bindings, is_rebound);
    for (Value& call : module_.calls) {
      for (Value& item : call.items) item.is_replaceable = std::ranges::any_of(item.bindings, is_rebound);
    }
    return std::move(module_);
  }

 private:
  struct Binding {
    Value value;
    size_t block = 0;
    std::map<std::string, size_t> places;  // Where each key of a dict is, once one has been looked up.
  };

  // Each indented block has a number of its own.
  void enter_line(const Node& first) {
    const size_t at = span_in(first.text, source_).begin;
    const size_t indent = at - (source_.substr(0, at).rfind('\n') + 1);
    while (blocks_.back().first > indent) blocks_.pop_back();
    if (blocks_.back().first < indent) blocks_.emplace_back(indent, ++block_count_);
    while (!functions_.empty() && functions_.back() >= indent) {
      functions_.pop_back();
      scopes_.pop_back();
      scope_numbers_.pop_back();
    }
    if (!first.is_mark("def") && word_of(first) != "async") return;
    functions_.push_back(indent);
    scopes_.emplace_back();
    scope_numbers_.push_back(at + 1);
  }

  // A name with the innermost scope that has it.
  std::string binding_of(std::string_view name) const {
    size_t depth = scopes_.size() - 1;
    while (depth > 0 && !scopes_[depth].contains(name)) --depth;
    return formatted("{} {}", scope_numbers_[depth], name);
  }

  // It is called after the line is followed, when each name that the line binds is in its scope. `days -= 60`
  // and `if redo: days = 7` are not followed, so the value from before no longer holds.
  void note_bindings(Nodes line, std::string_view followed) {
    for (const std::string_view name : names_bound_in(line).local) {
      ++times_bound_[binding_of(name)];
      Value* stale = name != followed && !line[0].is_mark("def") ? bound(name) : nullptr;
      if (stale != nullptr && stale->kind != Value::Kind::kCall) *stale = {.source = name};
    }
    if (!line[0].is_mark("def") && word_of(line[0]) != "async") return;
    for (const auto& parameter : scopes_.back()) times_bound_[binding_of(parameter.first)] = 1;
  }

  void forget_names_in(Nodes nodes) {
    for (const Node& node : nodes) {
      if (!word_of(node).empty())
        scopes_.back()[std::string(node.text)] = {{.source = node.text}, blocks_.back().second};
      forget_names_in(node.parts);
    }
  }

  // A default that is SQL is what the function most often runs. Any other is there to be replaced.
  void define_function(Nodes line) {
    const auto head = std::ranges::find_if(line, [](const Node& node) { return node.parts.size() == 2; });
    std::vector<Member> defaults;
    for (const Nodes parameter :
         head != line.end() ? split(head->parts[1].parts, {","}) : std::vector<Nodes>()) {
      const std::vector<Nodes> sides = split(parameter, {"="});
      if (sides.size() == 2) defaults.push_back({std::string(sides[0][0].text), evaluate(sides[1])});
    }
    forget_names_in(line);
    for (auto& [name, value] : defaults) {
      if (entry_for(value) != nullptr) scopes_.back()[name].value = std::move(value);
    }
  }

  // Returns the name whose new value it has worked out, if there is one.
  std::string_view statement(Nodes line) {
    enter_line(line[0]);
    if (line[0].is_mark("import") || line[0].is_mark("from")) {
      module_.imports.push_back(lower_case(source_of(line)));
      return {};
    }
    if (line[0].is_mark("def") || word_of(line[0]) == "async") {
      define_function(line);
      return {};
    }
    if (line[0].is_mark("for")) forget_names_in(split(line, {"in"}).at(0));
    const bool is_docstring = line.size() == 1 && line[0].parts.size() == 1;
    if (is_docstring || line[0].is_mark("assert") || line[0].is_mark("raise")) return {};
    const auto sign =
        std::ranges::find_if(line, [](const Node& node) { return node.is_mark("=") || node.is_mark("+="); });
    if (sign != line.end() && line[0].kind == Node::Kind::kChain) return assignment(line, sign);
    evaluate(line);
    const bool appends = line.size() == 1 && line[0].parts.size() == 3 && line[0].parts[1].text == "append";
    return appends ? line[0].parts[0].text : "";
  }

  std::string_view assignment(Nodes line, Nodes::iterator sign) {
    Value value = evaluate({sign + 1, line.end()});
    const Node& target = line[0];
    if (const Value* owner = target.parts.size() == 2 ? bound(target.parts[0].text) : nullptr) {
      for (Value& call : module_.calls) {
        if (call.source.data() == owner->source.data())
          call.members.push_back({std::string(target.parts[1].text), value});
      }
    }
    if (sign != line.begin() + 1 && !line[1].is_mark(":")) {
      forget_names_in({line.begin(), sign});
      return {};
    }
    if (word_of(target).empty()) return {};
    const bool extends = sign->text == "+=";
    if (extends) value = sum({named(target.text), value}, source_of(line), true);
    // Any call may give such a name another value.
    if (outer_names_.contains(target.text) && entry_for(value) == nullptr) value = {.source = target.text};
    assign(target.text, std::move(value), extends);
    return target.text;
  }

  // A name that two branches set has no one value.
  void assign(std::string_view name, Value value, bool extends) {
    const auto [entry, is_new] = scopes_.back().try_emplace(std::string(name));
    const bool is_one_value = is_new || extends || entry->second.block == blocks_.back().second;
    entry->second = {is_one_value ? std::move(value) : Value{.source = name},
                     is_new ? blocks_.back().second : (is_one_value ? entry->second.block : 0)};
  }

  Binding* in_scope(std::string_view name) {
    for (size_t depth = scopes_.size(); depth > 0; --depth) {
      if (const auto found = scopes_[depth - 1].find(name); found != scopes_[depth - 1].end())
        return &found->second;
    }
    return nullptr;
  }

  Value* bound(std::string_view name) {
    Binding* binding = in_scope(name);
    return binding != nullptr ? &binding->value : nullptr;
  }

  Value named(std::string_view name) {
    if (is_digit(name[0]) || name == "True" || name == "None") return Value::of_text(name, name);
    const Value* value = bound(name);
    Value result = value != nullptr ? *value : Value();
    if (result.kind != Value::Kind::kCall) result.source = name;
    result.take_origins_of({.bindings = {binding_of(name)}});
    return result;
  }

  // A text is known by where its first literal starts, so a longer form takes the place of a shorter one.
  PythonModule::Text* entry_for(const Value& value) {
    // A text stays wanted as it grows, and a long one need not be read again for each piece.
    if (value.quotings.empty() ||
        (!places_.contains(value.quotings[0].body.data()) && !is_wanted_(value.text.text())))
      return nullptr;
    const auto [place, is_new] = places_.try_emplace(value.quotings[0].body.data(), module_.texts.size());
    if (is_new) module_.texts.push_back({value});
    return &module_.texts[place->second];
  }

  Value noted(Value value, bool may_vary = false) {
    if (PythonModule::Text* entry = entry_for(value)) {
      entry->is_shared = entry->is_shared || may_vary ||
                         (!entry->callees.empty() && entry->value.text.text() != value.text.text());
      entry->value = value;
    }
    return value;
  }

  // A statement that is put into other text has no known place in its script.
  void note_fragment(const Value& value) {
    if (PythonModule::Text* entry = entry_for(value)) entry->is_shared = entry->is_piece = true;
    for (const Value& item : value.items) note_fragment(item);
    for (const auto& [name, member] : value.members) note_fragment(member);
  }

  void pass(const Value& value, const std::string& callee) {
    if (PythonModule::Text* entry = entry_for(value)) {
      entry->callees.push_back(callee);
      entry->value.take_origins_of({.bindings = value.bindings});
    }
    for (const Value& item : value.items) pass(item, callee);
    for (const auto& [name, member] : value.members) pass(member, callee);
  }

  Value sum(const std::vector<Value>& terms, std::string_view source, bool may_vary = false) {
    if (std::ranges::all_of(terms, [](const Value& term) { return term.quotings.empty(); }))
      return {.source = source};
    Value total{Value::Kind::kText, source};
    for (const Value& term : terms) {
      if (!total.quotings.empty()) note_fragment(term);
      total.join(term);
    }
    return effort_.spent_on(noted(std::move(total), may_vary));
  }

  Value evaluate(Nodes nodes) {
    const auto level = effort_.deeper();
    const std::string_view source = source_of(nodes);
    if (nodes.size() == 1 && nodes[0].kind == Node::Kind::kChain) return chain(nodes[0]);
    const auto is_part_of_sum = [](const Node& node) {
      return node.kind == Node::Kind::kChain || node.is_mark("+") || node.is_mark("%");
    };
    if (!std::ranges::all_of(nodes, is_part_of_sum)) {
      // Each run between other marks may still be a text, as after `return`.
      for (auto start = nodes.begin(); start != nodes.end();) {
        const auto end = std::find_if_not(start, nodes.end(), is_part_of_sum);
        if (end != start) evaluate({start, end});
        start = end == nodes.end() ? end : end + 1;
      }
      return {.source = source};
    }
    std::vector<Value> terms;
    for (const Nodes term : split(nodes, {"+"})) {
      Value value = term[0].kind == Node::Kind::kChain ? chain(term[0]) : Value();
      if (term.size() == 3 && !value.quotings.empty() && term[2].kind == Node::Kind::kChain) {
        Value given = chain(term[2]);
        note_fragment(given);
        const bool is_several = given.kind == Value::Kind::kList || given.kind == Value::Kind::kMap;
        value = noted(with_percent_fields(value, is_several ? given : Value{.items = {given}}));
      } else if (term.size() > 1) {
        value = {.source = source_of(term)};
      }
      terms.push_back(std::move(value));
    }
    return sum(terms, source);
  }

  Value collection(const Node& group) {
    Value value{group.is_group('{') ? Value::Kind::kMap : Value::Kind::kList, group.text};
    for (const Nodes item : split(group.parts, {","})) {
      if (item.size() > 2 && item[0].kind == Node::Kind::kChain &&
          (item[1].is_mark("=") || item[1].is_mark(":"))) {
        std::string name(item[1].is_mark("=") ? item[0].text : chain(item[0]).word());
        value.members.push_back({std::move(name), evaluate(item.subspan(2))});
      } else {
        value.items.push_back(evaluate(item));
      }
    }
    return value;
  }

  Value operand(const Node& node) {
    if (node.kind == Node::Kind::kWord) return named(node.text);
    if (node.kind == Node::Kind::kGroup)
      return node.is_group('(') && split(node.parts, {","}).size() == 1 && !node.parts.back().is_mark(",")
                 ? evaluate(node.parts)
                 : collection(node);
    std::vector<Value> literals;
    literals.reserve(node.parts.size());
    for (const Node& literal : node.parts)
      literals.push_back(python_literal(literal.text, [this](std::string_view field) {
        Value value = std::ranges::all_of(field, is_word_char) && !field.empty() ? named(field) : Value();
        note_fragment(value);
        return value;
      }));
    return sum(literals, node.text);
  }

  Value method(const Value& owner, std::string_view name, const Value& arguments) {
    if (name == "format") note_fragment(arguments);
    if (name == "format") return noted(with_format_fields(owner, arguments));
    if (name == "strip" || name == "lstrip" || name == "rstrip") return owner;
    if (PythonModule::Text* entry = name != "join" ? entry_for(owner) : nullptr) entry->is_changed = true;
    if (name != "join" || arguments.items.size() != 1 || arguments.items[0].kind != Value::Kind::kList ||
        arguments.items[0].items.empty())
      return {};
    effort_.spend(arguments.items[0].items.size() * owner.weight());
    std::vector<Value> terms;
    for (const Value& item : arguments.items[0].items) terms.insert(terms.end(), {item, owner});
    terms.pop_back();
    return sum(terms, arguments.source, true);
  }

  // `callee` has the names of the chain so far without their arguments, as in `bigquery.Client.query`.
  Value call(const Value& owner, std::string_view callee, Value arguments) {
    const std::string_view name = callee.substr(callee.rfind('.') + 1);
    if (owner.is_text()) return method(owner, name, arguments);
    if ((name == "dedent" || name == "cleandoc" || name == "str") && arguments.items.size() == 1)
      return arguments.items[0];
    if (Value* list = name == "append" ? bound(callee.substr(0, callee.rfind('.'))) : nullptr) {
      list->items.insert(list->items.end(), arguments.items.begin(), arguments.items.end());
      return {};
    }
    pass(arguments, std::string(callee));
    arguments.kind = name == "dict" ? Value::Kind::kMap : Value::Kind::kCall;
    arguments.callee = name;
    if (name == "dag" || (!name.empty() && to_lower(name[0]) != name[0])) module_.calls.push_back(arguments);
    return arguments;
  }

  // Of a dict that is only looked into, as in `NAMES["a"]`, no more than that member is copied.
  Value owner_of(const Node& node) {
    const Node& first = node.parts[0];
    Value* map = first.kind == Node::Kind::kWord && node.parts.size() > 1 && node.parts[1].is_group('[') &&
                         is_plain_key(node.parts[1])
                     ? bound(first.text)
                     : nullptr;
    if (map == nullptr || map->kind != Value::Kind::kMap) return operand(first);
    const Value keys = collection(node.parts[1]);
    const std::string key(keys.items.size() == 1 ? keys.items[0].word() : "");
    std::vector<Member> members = std::exchange(map->members, {});
    Value narrowed = named(first.text);
    map->members = std::move(members);
    std::map<std::string, size_t>& places = in_scope(first.text)->places;
    if (places.empty()) {
      for (size_t place = 0; place < map->members.size(); ++place) places[map->members[place].name] = place;
    }
    if (const auto found = places.find(key); found != places.end())
      narrowed.members.push_back(map->members[found->second]);
    return narrowed;
  }

  Value chain(const Node& node) {
    Value value = owner_of(node);
    std::string callee(node.parts[0].kind == Node::Kind::kWord ? node.parts[0].text : "");
    for (size_t index = 1; index < node.parts.size(); ++index) {
      const Node& part = node.parts[index];
      if (part.kind == Node::Kind::kWord) callee.append(".").append(part.text);
      const bool is_method = part.kind == Node::Kind::kWord && index + 1 < node.parts.size() &&
                             node.parts[index + 1].is_group('(');
      if (is_method) continue;
      Value arguments = collection(part);
      arguments.source = spanning(node.text.substr(0, 0), part.text);
      const std::string_view source = arguments.source;
      if (part.is_group('(')) {
        value = call(value, callee, std::move(arguments));
      } else {
        if (PythonModule::Text* entry = entry_for(value)) entry->is_changed = true;
        Value member =
            part.is_group('[') && arguments.items.size() == 1 ? value[arguments.items[0].word()] : value[{}];
        if (member.is_text()) member.take_origins_of(value);
        for (const Value& key : arguments.items) member.take_origins_of(key);
        value = std::move(member);
      }
      if (value.kind == Value::Kind::kUnknown) value.source = source;
    }
    return effort_.spent_on(std::move(value));
  }

  std::string_view source_;
  bool (*is_wanted_)(std::string_view);
  PythonModule module_;
  Effort effort_;
  std::map<const char*, size_t> places_;
  std::vector<std::map<std::string, Binding, std::less<>>> scopes_{1};
  std::vector<size_t> functions_;                          // Each has its indentation.
  std::vector<std::pair<size_t, size_t>> blocks_{{0, 1}};  // Each has its indentation and its number.
  size_t block_count_ = 1;
  std::vector<size_t> scope_numbers_{0};
  std::map<std::string, size_t> times_bound_;
  std::set<std::string_view> outer_names_;
};

}  // namespace

PythonModule follow_python(std::string_view source, bool (*is_wanted)(std::string_view)) {
  return PythonReader(source, is_wanted).run();
}

}  // namespace prunelint::hosts
