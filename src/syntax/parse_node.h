#pragma once

#include <ParserRuleContext.h>

#include <cstddef>
#include <string_view>

#include "syntax/lexeme.h"

namespace prunelint {

// The base of every generated context. Children are linked in place, where the stock tree allocates a
// vector for each node and a leaf for each token, and are told apart by a tag instead of dynamic_cast.
class ParseNode : public antlr4::ParserRuleContext {
 public:
  ParseNode(antlr4::ParserRuleContext* parent_node, size_t invoking_state)
      : ParserRuleContext(parent_node, invoking_state) {}

  template <typename Context>
  static constexpr char kTag = 0;

  const char* tag = nullptr;
  ParseNode* first_child = nullptr;
  ParseNode* last_child = nullptr;
  ParseNode* next_sibling = nullptr;

  const Lexeme& first() const { return *static_cast<const Lexeme*>(start); }
  const Lexeme& last() const { return *static_cast<const Lexeme*>(stop); }
  // Tokens lie in one array, so an operator is simply the token before its right operand.
  const Lexeme& before() const { return *(&first() - 1); }
  bool empty() const { return &last() < &first(); }
  std::string_view source() const { return text_between(first(), last()); }

  template <typename Context>
  const Context* as() const {
    return tag == &kTag<Context> ? static_cast<const Context*>(this) : nullptr;
  }

  // The first node of that rule among `node` and its later siblings.
  template <typename Context>
  static const Context* find(const ParseNode* node) {
    while (node != nullptr && node->tag != &kTag<Context>) node = node->next_sibling;
    return static_cast<const Context*>(node);
  }

  template <typename Context>
  const Context* child() const {
    return find<Context>(first_child);
  }

  template <typename Context>
  struct Children {
    const Context* node;

    Children begin() const { return *this; }
    Children end() const { return {nullptr}; }
    const Context& operator*() const { return *node; }
    void operator++() { node = find<Context>(node->next_sibling); }
    bool operator==(const Children&) const = default;

    size_t size() const {
      size_t count = 0;
      for (Children rest = *this; rest.node != nullptr; ++rest) ++count;
      return count;
    }
  };

  template <typename Context>
  Children<Context> all() const {
    return {child<Context>()};
  }
};

}  // namespace prunelint
