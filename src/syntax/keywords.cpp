#include "syntax/keywords.h"

#include <algorithm>
#include <array>
#include <vector>

#include "BigQuery.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using G = grammar::BigQuery;

// Open addressing over the grammar's own vocabulary, so that keywords are listed once.
class KeywordTable {
 public:
  [[gnu::noinline]] KeywordTable() {
    LexemeStream none;
    const G parser(&none);
    const antlr4::dfa::Vocabulary& vocabulary = parser.getVocabulary();
    quoted_.resize(vocabulary.getMaxTokenType() + 1);
    for (size_t type = G::ALL; type < quoted_.size(); ++type) {
      std::string_view word = vocabulary.getSymbolicName(type);
      if (word.ends_with('_')) word.remove_suffix(1);
      quoted_[type] = "`" + std::string(word) + "`";
      longest_ = std::max(longest_, word.size());
      size_t slot = first_slot(word);
      while (slots_[slot].type != 0) slot = (slot + 1) % slots_.size();
      slots_[slot] = {std::string_view(quoted_[type]).substr(1, word.size()), type};
    }
  }

  size_t find(std::string_view word) const {
    if (word.size() > longest_) return G::IDENTIFIER;
    for (size_t slot = first_slot(word); slots_[slot].type != 0; slot = (slot + 1) % slots_.size()) {
      if (same_name(slots_[slot].word, word)) return slots_[slot].type;
    }
    return G::IDENTIFIER;
  }

  std::string_view quoted(size_t type) const { return quoted_[type]; }

 private:
  struct Slot {
    std::string_view word;
    size_t type = 0;
  };

  size_t first_slot(std::string_view word) const {
    const auto letter = [word](size_t index) { return static_cast<size_t>(word[index] & 0x1F); };
    return (letter(0) * 131 + letter(word.size() - 1) * 31 + letter(word.size() / 2) * 7 + word.size()) %
           slots_.size();
  }

  std::vector<std::string> quoted_;
  std::array<Slot, 1024> slots_{};
  size_t longest_ = 0;
};

const KeywordTable& keywords() {
  static const KeywordTable kTable;
  return kTable;
}

}  // namespace

size_t keyword_type(std::string_view word) { return keywords().find(word); }

bool is_reserved(std::string_view word) {
  const size_t type = keyword_type(word);
  return type >= G::ALL && type <= G::QUALIFY;
}

std::string quoted_if_needed(std::string_view name) {
  const bool plain =
      !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_char) && !is_reserved(name);
  return plain ? std::string(name) : "`" + std::string(name) + "`";
}

std::string_view describe_token_type(size_t type) {
  switch (type) {
    case G::IDENTIFIER: return "a name";
    case G::STRING: return "a string";
    case G::LPAREN: return "`(`";
    case G::RPAREN: return "`)`";
    case G::RBRACKET: return "`]`";
    case G::COMMA: return "`,`";
    case G::SEMICOLON: return "`;`";
    case G::EQ: return "`=`";
    case G::LT: return "`<`";
    case G::GT: return "`>`";
    default: return type >= G::ALL ? keywords().quoted(type) : std::string_view();
  }
}

}  // namespace prunelint
