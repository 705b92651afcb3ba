#include <algorithm>

#include "frontends/framework.h"
#include "text/ascii.h"

namespace prunelint {

bool mentions_any(std::string_view text, const Words& words) {
  return std::ranges::any_of(words, [text](const std::string& word) {
    for (size_t at = word.empty() ? std::string_view::npos : text.find(word); at != std::string_view::npos;
         at = text.find(word, at + 1)) {
      const size_t end = at + word.size();
      if ((at == 0 || !is_word_char(text[at - 1])) && (end == text.size() || !is_word_char(text[end])))
        return true;
    }
    return false;
  });
}

}  // namespace prunelint
