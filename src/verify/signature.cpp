#include "verify/signature.h"

#include <unordered_map>

namespace prunelint::verify {
namespace {

class Signature {
 public:
  explicit Signature(const Obligation& asked) : latest_(asked.statement) {
    add_numbers(asked.kind, asked.clock_may_move, asked.ends_at_clock, asked.premises.size());
    add(asked.goal);
    add(asked.old);
    for (const Term* premise : asked.premises) add(premise);
  }

  std::string text;

 private:
  void add_numbers(const auto... numbers) {
    ((text += std::to_string(static_cast<int64_t>(numbers)) + ","), ...);
  }

  // Something that was met before is only referred to by its number.
  bool is_first_mention(const void* thing) {
    const auto [known, is_new] = numbers_.try_emplace(thing, numbers_.size());
    add_numbers(thing == nullptr, known->second);
    return is_new && thing != nullptr;
  }

  // Whatever else a node holds follows from its source.
  void add(const ast::Expr& node) {
    add_numbers(node.kind, node.compare, node.op, node.type, node.negated, node.safe, node.children.size(),
                node.source.size(), node.text.size());
    text.append(node.source).append(node.text);
  }

  void add(const Term* term) {
    if (!is_first_mention(term)) return;
    add_numbers(term->node != nullptr, term->operands.size(),
                term->grain ? static_cast<int>(*term->grain) : -1, term->statement == latest_,
                term->varies_by_row, term->is_assignment);
    if (term->node != nullptr) add(*term->node);
    if (const Leaf* leaf = term->leaf; is_first_mention(leaf)) {
      add_numbers(leaf->is_column, leaf->declared, leaf->is_literal);
      add(leaf->typed_like);
    }
    for (const Term* operand : term->operands) add(operand);
  }

  size_t latest_;
  std::unordered_map<const void*, size_t> numbers_;
};

}  // namespace

std::string signature_of(const Obligation& obligation) { return Signature(obligation).text; }

}  // namespace prunelint::verify
