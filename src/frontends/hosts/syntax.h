// The syntax of the languages that hold SQL in their strings.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace prunelint::hosts {

enum class Language : uint8_t { kPython, kTerraform };

// Its text is a view into the source. A line end outside Python's brackets is a mark, and so is an empty gap.
struct Node {
  enum class Kind : uint8_t { kMark, kWord, kString, kStrings, kGroup, kChain };
  Kind kind = Kind::kMark;
  std::string_view text;
  std::vector<Node>
      parts;  // A chain has its operand, and then a word for each member and a group for each call or index.

  bool is_mark(std::string_view mark) const { return kind == Kind::kMark && text == mark; }
  bool is_group(char opener) const { return kind == Kind::kGroup && text[0] == opener; }
};
using Nodes = std::span<const Node>;

struct Unreadable {
  std::string_view where;
};

// Gives chains and marks. Throws Unreadable where a bracket or a quote is not closed, and LimitExceeded.
std::vector<Node> parse(std::string_view source, Language language);

// The runs of nodes between the marks that are among `marks`. Empty runs are left out.
std::vector<Nodes> split(Nodes nodes, std::initializer_list<std::string_view> marks);
std::string_view source_of(Nodes nodes);
// It is empty unless the node is one word.
std::string_view word_of(const Node& chain);

}  // namespace prunelint::hosts
