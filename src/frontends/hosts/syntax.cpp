#include "frontends/hosts/syntax.h"

#include <Host.h>
#include <algorithm>

#include "frontends/hosts/lexer.h"
#include "text/source_file.h"

namespace prunelint::hosts {
namespace {

using G = grammar::Host;

struct HostEngine {
  LexemeStream stream;
  G parser{&stream};
};

Node lowered(const ParseNode& node) {
  if (node.as<G::MarkContext>() != nullptr) return {Node::Kind::kMark, node.source()};
  if (node.as<G::WordContext>() != nullptr) return {Node::Kind::kWord, node.source()};
  Node result{node.as<G::ChainContext>() != nullptr ? Node::Kind::kChain : Node::Kind::kGroup, node.source()};
  for (const ParseNode* child = node.first_child; child != nullptr; child = child->next_sibling) {
    if (child->as<G::StringContext>() == nullptr) {
      result.parts.push_back(lowered(*child));
      continue;
    }
    if (result.parts.empty()) result.parts.push_back({Node::Kind::kStrings, child->source()});
    result.parts[0].parts.push_back({Node::Kind::kString, child->source()});
  }
  return result;
}

}  // namespace

std::vector<Node> parse(std::string_view source, Language language) {
  std::vector<Lexeme> tokens = tokenize(source, language);
  thread_local HostEngine engine;
  engine.parser.open(tokens, Care::kEveryRule);
  try {
    return lowered(*engine.parser.document()).parts;
  } catch (const Mismatch& mismatch) {
    throw Unreadable{mismatch.found->text};
  }
}

std::vector<Nodes> split(Nodes nodes, std::initializer_list<std::string_view> marks) {
  std::vector<Nodes> runs;
  while (!nodes.empty()) {
    const auto end = std::ranges::find_if(nodes, [marks](const Node& node) {
      return node.kind == Node::Kind::kMark && std::ranges::count(marks, node.text) > 0;
    });
    const auto length = static_cast<size_t>(end - nodes.begin());
    if (length > 0) runs.push_back(nodes.first(length));
    nodes = nodes.subspan(std::min(length + 1, nodes.size()));
  }
  return runs;
}

std::string_view source_of(Nodes nodes) {
  return nodes.empty() ? std::string_view() : spanning(nodes.front().text, nodes.back().text);
}

std::string_view word_of(const Node& chain) {
  return chain.kind == Node::Kind::kChain && chain.parts.size() == 1 &&
                 chain.parts[0].kind == Node::Kind::kWord
             ? chain.text
             : "";
}

}  // namespace prunelint::hosts
