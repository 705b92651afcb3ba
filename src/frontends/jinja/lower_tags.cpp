#include "frontends/jinja/lexer.h"
#include "frontends/jinja/lowering.h"
#include "syntax/syntax_error.h"
#include "text/format.h"

namespace prunelint::jinja {
namespace {

using G = grammar::Jinja;
using NodeKind = Node::Kind;

NodeKind kind_of(const ParseNode& tag) {
  switch (tag.first().type) {
    case G::TEXT: return NodeKind::kText;
    case G::OUTPUT_OPEN: return NodeKind::kOutput;
    case G::TAG_IF: return NodeKind::kIf;
    case G::TAG_FOR: return NodeKind::kFor;
    case G::TAG_DO: return NodeKind::kSet;
    case G::TAG_SET: return tag.child<G::SuiteContext>() != nullptr ? NodeKind::kCapture : NodeKind::kSet;
    case G::TAG_FILTER: return NodeKind::kCapture;
    case G::TAG_MACRO: return NodeKind::kMacro;
    case G::TAG_CALL: return NodeKind::kCall;
    case G::TAG_WITH: return NodeKind::kWith;
    case G::TAG_BLOCK: return NodeKind::kBlock;
    case G::TAG_JUMP: return NodeKind::kJump;
    case G::TAG_IMPORT: return NodeKind::kImport;
    default: return NodeKind::kInclude;
  }
}

void lower_parts(const ParseNode& tag, Node& node) {
  for (const ParseNode* part = tag.first_child; part != nullptr; part = part->next_sibling) {
    switch (part->getRuleIndex()) {
      case G::RuleSuite:
      case G::RuleParameters: lower_parts(*part, node); break;
      case G::RuleBody: node.bodies.push_back(lower_body(*part->as<G::BodyContext>())); break;
      case G::RuleTarget:
      case G::RuleParameter: node.targets.push_back(lower_expr(*part)); break;
      default: node.values.push_back(lower_expr(*part));
    }
  }
}

// Makes the first `count` values the children of one.
void group_values(Node& node, size_t count, Expr::Kind kind) {
  const auto end = node.values.begin() + static_cast<ptrdiff_t>(count);
  const std::string_view last = (end - 1)->source;
  Expr group{kind, {node.values[0].source.data(), last.data() + last.size()}};
  group.children.assign(std::make_move_iterator(node.values.begin()), std::make_move_iterator(end));
  node.values.erase(node.values.begin() + 1, end);
  node.values[0] = std::move(group);
}

void name_block(const ParseNode& tag, Node& node) {
  const Lexeme& closer = *(&tag.first_child->last() + 1);
  if (keyword_of(closer).substr(3) != node.keyword)
    throw SyntaxError{expected_but_found(formatted("`end{}`", node.keyword), keyword_of(closer)),
                      closer.text};
  node.name = (&tag.first() + 1)->text;
  // A materialization is told apart by its adapter.
  for (const Lexeme* token = &tag.first(); token->type != G::CLOSE; ++token) {
    if (token->type == G::STRING)
      node.values.push_back({Expr::Kind::kName, token->text, token->text.substr(1, token->text.size() - 2)});
  }
}

Node lower_tag(const ParseNode& tag) {
  Node node{kind_of(tag), tag.source()};
  if (node.kind == NodeKind::kText) return node;
  node.keyword = keyword_of(tag.first());
  lower_parts(tag, node);
  if (node.kind == NodeKind::kMacro) node.name = node.values[0].name;
  if (node.kind == NodeKind::kBlock) name_block(tag, node);
  if (node.kind == NodeKind::kFor && tag.all<G::DisjunctionContext>().size() > 1)
    group_values(node, tag.all<G::DisjunctionContext>().size(), Expr::Kind::kTuple);
  if (node.kind == NodeKind::kCall) {
    if (node.values.back().kind != Expr::Kind::kCall)
      throw SyntaxError{"expected a call of a macro", tag.first().text};
    group_values(node, node.values.size(), Expr::Kind::kChain);
  }
  if (const Lexeme* file = &tag.first() + 1; node.keyword == "include" && file->type == G::STRING &&
                                             ((file + 1)->type == G::CLOSE || (file + 1)->type == G::NAME))
    node.name = file->text.substr(1, file->text.size() - 2);
  for (const Lexeme* token = &tag.first(); node.kind == NodeKind::kImport && token < &tag.last(); ++token) {
    if (token->type == G::NAME) node.targets.push_back({Expr::Kind::kName, token->text, token->text});
  }
  return node;
}

}  // namespace

Body lower_body(const G::BodyContext& body) {
  const Nesting nesting(body);
  Body nodes;
  for (const ParseNode* tag = body.first_child; tag != nullptr; tag = tag->next_sibling)
    nodes.push_back(lower_tag(*tag));
  return nodes;
}

}  // namespace prunelint::jinja
