#include "frontends/dataform/tracer.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "frontends/dataform/js_text.h"

namespace prunelint::dataform {
namespace {

using Index = std::vector<std::pair<uint64_t, uint32_t>>;
using Tie = DerivedText::Tie;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kKeyBytes = sizeof(uint64_t);
constexpr size_t kMostCandidates = 16;
constexpr size_t kLongestProbe = 32;
constexpr size_t kMostDepth = 4;

bool starts_word(std::string_view text, size_t at) {
  return at + kKeyBytes <= text.size() && is_word_char(text[at]) && (at == 0 || !is_word_char(text[at - 1]));
}

uint64_t key_at(std::string_view text, size_t at) {
  uint64_t key = 0;
  std::memcpy(&key, text.data() + at, kKeyBytes);
  return key;
}

Index index_of(std::string_view text) {
  Index index;
  for (size_t at = 0; at < text.size(); ++at) {
    if (starts_word(text, at)) index.emplace_back(key_at(text, at), at);
  }
  std::ranges::sort(index);
  return index;
}

size_t common_length(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

SettingPtr varying() {
  static const SettingPtr kSetting = std::make_shared<const Setting>();
  return kSetting;
}

// Drops white space, and the `ctx.` prefix that JavaScript files need.
std::string compact(std::string_view code) {
  std::string text(code.substr(0, 80));
  std::erase_if(text, is_space);
  for (size_t at = text.find("ctx."); at != kNone; at = text.find("ctx.")) text.erase(at, 4);
  return text;
}

bool is_name_call(std::string_view code) {
  const std::vector<std::string_view> tokens = js_tokens(code);
  const size_t first = tokens.size() == 4 && tokens[1] == "." ? 2 : 0;
  return tokens.size() == first + 2 &&
         (tokens[first] == "ref" || tokens[first] == "resolve" || tokens[first] == "self");
}

// Whether the code only picks one of its templates, and does so by `incremental()` alone.
bool picks_by_incremental(std::string_view code) {
  const std::string start = compact(code);
  const std::vector<std::string_view> tokens = js_tokens(code);
  const auto is_text = [](std::string_view value) { return is_literal(value, "`'\""); };
  if (start.starts_with("when(incremental(),") || start.starts_with("when(!incremental(),")) {
    const std::vector<std::string_view> arguments = js_items(tokens.back());
    return tokens.size() <= 4 && std::all_of(arguments.begin() + 1, arguments.end(), is_text);
  }
  const size_t count = tokens.size();
  return (start.starts_with("incremental()?") || start.starts_with("!incremental()?")) && count >= 6 &&
         tokens[count - 4] == "?" && count <= 9 && is_text(tokens[count - 3]) && is_text(tokens.back());
}

}  // namespace

struct Tracer::Search {
  std::string_view text;  // The text that is still to be matched.
  Span within;
  std::string_view fallback;
  bool varies = false;
  size_t depth = 0;
  size_t cursor = 0;  // where the last match ended
};

bool Tracer::means_the_same_in_config(std::string_view code) const {
  const std::vector<std::string_view> tokens = js_tokens(code);
  const auto is_hidden = [this](std::string_view name) {
    const auto declares = [name](std::string_view script) {
      for (size_t at = script.find(name); at != kNone; at = script.find(name, at + 1)) {
        if (!script.substr(at + name.size()).starts_with('.')) return true;
      }
      return false;
    };
    return source_.sqlx && std::ranges::any_of(source_.sqlx->scripts, declares);
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token[0] == '`' || token[0] == '{' || token.find('\n') != kNone) return false;
    if ((token[0] == '(' || token[0] == '[') && !means_the_same_in_config(token.substr(1, token.size() - 2)))
      return false;
    const bool is_root =
        (is_letter(token[0]) || token[0] == '_' || token[0] == '$') && (i == 0 || tokens[i - 1] != ".");
    const bool is_global =
        token == "dataform" || token == "Number" || token == "parseInt" || graph_.includes.contains(token);
    if (is_root && (!is_global || is_hidden(token))) return false;
  }
  return true;
}

void Tracer::add_value(std::string_view value, std::string_view placeholder, bool varies, size_t depth,
                       DerivedText& out) const {
  const std::string_view code = placeholder.substr(2, placeholder.size() - 3);
  if (is_name_call(code)) {
    out.substitute(value, placeholder, varies ? varying() : nullptr);
  } else if (depth == kMostDepth) {
    out.substitute(value, placeholder, varying());
  } else if (picks_by_incremental(code)) {
    run({value, span_in(placeholder, file_), placeholder, varies, depth + 1}, out);
  } else if (means_the_same_in_config(code)) {
    out.substitute(value, placeholder,
                   varies ? varying() : std::make_shared<const Setting>(Setting{std::string(placeholder)}));
  } else {
    const bool has_text = code.find('`') != kNone;
    run({value, span_in(has_text ? placeholder : file_, file_), placeholder, true, depth + 1}, out);
  }
}

// Returns where in the file the longest match for the text at `offset` starts. A tie goes to the next one.
size_t Tracer::best_match(const Search& search, size_t offset) const {
  const Index& index = source_.index.get([this] { return index_of(file_); });
  const uint64_t key = key_at(search.text, offset);
  const std::string_view within = file_.substr(0, search.within.end);
  size_t best = kNone;
  size_t longest = kKeyBytes - 1;
  for (const size_t from :
       {std::max<size_t>(search.cursor, search.within.begin), size_t{search.within.begin}}) {
    auto each = std::ranges::lower_bound(index, std::pair(key, static_cast<uint32_t>(from)));
    for (size_t tried = 0;
         each != index.end() && each->first == key && each->second < within.size() && tried < kMostCandidates;
         ++each, ++tried) {
      const size_t length = common_length(search.text.substr(offset), within.substr(each->second));
      if (length > longest) best = each->second;
      longest = std::max(longest, length);
    }
  }
  return best;
}

// Copies for as long as the text follows a template, through its placeholders and escapes.
void Tracer::follow(Search& search, size_t position, DerivedText& out) const {
  std::string_view& text = search.text;
  std::string_view rest = file_.substr(0, search.within.end).substr(position);
  while (!text.empty()) {
    const std::string_view same = rest.substr(0, common_length(text, rest));
    out.append(same, same, Tie::kQuoted, search.varies ? varying() : nullptr);
    text.remove_prefix(same.size());
    rest.remove_prefix(same.size());
    const std::string_view braces = rest.starts_with("${") ? bracketed(rest.substr(1)) : std::string_view();
    if (rest.starts_with("\r\n") && text.starts_with('\n')) {
      rest.remove_prefix(1);
    } else if (rest.size() > 1 && rest[0] == '\\' && text.starts_with(rest[1])) {
      out.substitute(text.substr(0, 1), rest.substr(0, 2), search.varies ? varying() : nullptr);
      text.remove_prefix(1);
      rest.remove_prefix(2);
    } else if (!braces.empty()) {
      const std::string_view placeholder = rest.substr(0, braces.size() + 1);
      rest.remove_prefix(placeholder.size());
      std::string_view probe = rest.substr(0, kLongestProbe);
      probe = probe.substr(0, std::min(probe.find("${"), probe.find_first_of("`\\\r")));
      const size_t end =
          rest.starts_with('`') || rest.empty() ? text.size() : (probe.empty() ? kNone : text.find(probe));
      search.fallback = placeholder;
      if (end == kNone) break;
      add_value(text.substr(0, end), placeholder, search.varies, search.depth, out);
      text.remove_prefix(end);
    } else {
      break;
    }
  }
  search.cursor = span_in(rest, file_).begin;
}

// The same text elsewhere in the file may be where it comes from, but need not be.
void Tracer::add_unmatched(const Search& search, std::string_view text, DerivedText& out) const {
  if (trim(text).empty() || search.varies) {
    out.substitute(text, search.fallback, trim(text).empty() ? nullptr : varying());
  } else {
    run({text, span_in(file_, file_), search.fallback, true, search.depth}, out);
  }
}

void Tracer::run(Search search, DerivedText& out) const {
  for (size_t offset = 0; offset < search.text.size();) {
    size_t position = starts_word(search.text, offset) ? best_match(search, offset) : kNone;
    if (position == kNone) {
      ++offset;
      continue;
    }
    for (; offset > 0 && position > search.within.begin && search.text[offset - 1] == file_[position - 1];
         --offset)
      --position;
    add_unmatched(search, search.text.substr(0, offset), out);
    search.text.remove_prefix(std::exchange(offset, 0));
    follow(search, position, out);
  }
  add_unmatched(search, search.text, out);
}

void Tracer::trace(std::string_view text, std::string_view within, std::string_view fallback,
                   DerivedText& out) const {
  Search search{text, span_in(within, file_), fallback};
  // A literal is followed from its start, however short it is.
  if (is_literal(within.substr(0, within.size() < file_.size() ? kNone : 0), "`'\""))
    follow(search, search.within.begin + 1, out);
  if (fallback.data() != nullptr && lies_within(fallback, file_))
    search.cursor = span_in(fallback, file_).begin;
  run(search, out);
}

std::vector<std::string_view> open_placeholders(const Source& source) {
  std::vector<std::string_view> open;
  if (!source.sqlx) return open;
  for (const Section section : {Section::kQuery, Section::kWhere}) {
    for (const Sqlx::Part& part : source.sqlx->sections[static_cast<size_t>(section)]) {
      for (size_t at = part.kind == Sqlx::Part::Kind::kPlaceholder ? 0 : kNone; at != kNone;
           at = part.source.find("${", at + 2)) {
        const std::string_view braces = bracketed(part.source.substr(at + 1));
        const std::string_view code = braces.empty() ? braces : braces.substr(1, braces.size() - 2);
        if (!is_name_call(code) && !picks_by_incremental(code))
          open.push_back(part.source.substr(at, braces.size() + 1));
      }
    }
  }
  return open;
}

void Tracer::trace_value(std::string_view value, std::string_view placeholder, DerivedText& out) const {
  add_value(value, placeholder, false, 0, out);
}

}  // namespace prunelint::dataform
