#include "frontends/hosts/python_bindings.h"

#include <algorithm>
#include <array>

namespace prunelint::hosts {
namespace {

using Names = std::vector<std::string_view>;

bool assigns(const Node& node) {
  return node.kind == Node::Kind::kMark && node.text.ends_with('=') &&
         (node.text.size() == 1 || node.text.find_first_of("=!<>") != 0);
}

// `d` for `d["k"]` and for `d.k`, and each name of `(a, b)`.
void add_targets(Nodes nodes, Names& names) {
  for (const Node& node : nodes) {
    if (node.kind != Node::Kind::kChain) continue;
    const Node& first = node.parts[0];
    if (first.kind == Node::Kind::kWord) names.push_back(first.text);
    if (first.kind == Node::Kind::kGroup) add_targets(first.parts, names);
  }
}

bool changes_its_owner(const Node& method) {
  return method.kind == Node::Kind::kWord &&
         std::ranges::count(std::array{"append", "extend", "insert", "update", "setdefault", "pop", "popitem",
                                       "remove", "clear", "sort", "reverse"},
                            method.text) > 0;
}

// What binds a name at any depth: `for x in`, `as x`, `lambda x:`, `x := ...` and `x.extend(...)`.
void add_inner(Nodes nodes, Names& names) {
  for (auto node = nodes.begin(); node != nodes.end(); ++node) {
    if (node->is_mark("for") || node->is_mark("as") || node->is_mark("lambda")) {
      const auto end = std::find_if(node + 1, nodes.end(),
                                    [](const Node& each) { return each.is_mark("in") || each.is_mark(":"); });
      add_targets({node + 1, end}, names);
    }
    if (node->is_mark(":=") && node != nodes.begin()) add_targets({node - 1, node}, names);
    if (node->kind == Node::Kind::kChain &&
        std::ranges::any_of(std::span(node->parts).subspan(1), changes_its_owner))
      add_targets({node, node + 1}, names);
    add_inner(node->parts, names);
  }
}

}  // namespace

BoundNames names_bound_in(Nodes line) {
  BoundNames names;
  if (word_of(line[0]) == "global" || word_of(line[0]) == "nonlocal")
    add_targets(line.subspan(1), names.outer);
  if (word_of(line[0]) == "del") add_targets(line.subspan(1), names.local);
  add_inner(line, names.local);
  const auto last_sign = std::find_if(line.rbegin(), line.rend(), assigns).base();
  // In `if redo: extra = ...`, only what follows the colon is bound.
  const auto colon =
      std::find_if(line.begin(), last_sign, [](const Node& node) { return node.is_mark(":"); });
  add_targets({line[0].kind == Node::Kind::kMark && colon != last_sign ? colon : line.begin(), last_sign},
              names.local);
  return names;
}

}  // namespace prunelint::hosts
