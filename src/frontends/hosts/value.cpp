#include "frontends/hosts/value.h"

#include <utf8.h>
#include <algorithm>
#include <charconv>

#include "text/ascii.h"
#include "text/input_limits.h"
#include "text/unicode.h"

namespace prunelint::hosts {
namespace {

// Equal text is the same constant, and the label has to pass for a name in Jinja.
std::string hole_for(std::string_view source) {
  constexpr size_t kLongestLabel = 60;
  std::string label;
  for (const char c : source) {
    if (is_word_char(c) || (!label.empty() && label.back() != '_')) label += is_word_char(c) ? c : '_';
  }
  if (label.ends_with('_')) label.pop_back();
  if (label.size() > kLongestLabel)
    label = label.substr(0, kLongestLabel / 2) + std::to_string(hash_name(source));
  return "{{ " + std::string(label.empty() || is_digit(label[0]) ? "value" : "") + label + " }}";
}

// One pattern can repeat a long text many times, so this comes before each piece is added.
void require_room(const Value& text, const Value& piece) {
  if (text.text.text().size() + piece.text.text().size() > limits::kTemplateOutput)
    throw LimitExceeded("a text in it is past the limit of 8 MiB");
}

// `\x27`, `\u0027` and `\U00000027`. It gives the length of the escape, or 0.
size_t take_code_point(std::string_view text, DerivedText& out) {
  const size_t kind = text.size() > 1 ? std::string_view("xuU").find(text[1]) : std::string_view::npos;
  if (kind == std::string_view::npos) return 0;
  const std::string_view escape = text.substr(0, 2 + (size_t{2} << kind));
  uint32_t code = 0;
  const char* end = escape.data() + escape.size();
  if (escape.size() == 2 || std::from_chars(escape.data() + 2, end, code, 16).ptr != end) return 0;
  std::string character;
  utf8::unchecked::append(code, std::back_inserter(character));
  out.substitute(valid_utf8(character), escape);
  return escape.size();
}

}  // namespace

Value Value::of_text(std::string_view text, std::string_view source) {
  return {Kind::kText, source, DerivedText(text, source)};
}

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(members.rbegin(), members.rend(), name, &Member::name);
  return found != members.rend() ? &found->value : nullptr;
}

const Value& Value::operator[](std::string_view name) const {
  static const Value kUnknownValue;
  const Value* found = find(name);
  return found != nullptr ? *found : kUnknownValue;
}

size_t Value::weight() const {
  size_t total = sizeof(Value) + text.text().size() +
                 ((quotings.size() + filled.size() + bindings.size()) * sizeof(Quoting));
  for (const Value& item : items) total += item.weight();
  for (const auto& [name, member] : members) total += member.weight();
  return total;
}

void Value::take_origins_of(const Value& other) {
  files.insert(files.end(), other.files.begin(), other.files.end());
  std::ranges::copy_if(other.bindings, std::back_inserter(bindings),
                       [this](const std::string& name) { return std::ranges::count(bindings, name) == 0; });
  is_replaceable = is_replaceable || other.is_replaceable;
}

void Value::join(const Value& other) {
  if (!other.is_text() || (other.quotings.empty() && !text.text().empty())) {
    fill(other, other.source);
    return;
  }
  require_room(*this, other);
  text.copy_from(other.text);
  quotings.insert(quotings.end(), other.quotings.begin(), other.quotings.end());
  filled.insert(filled.end(), other.filled.begin(), other.filled.end());
  take_origins_of(other);
}

std::string Value::fill(const Value& other, std::string_view place) {
  require_room(*this, other);
  std::string shown = other.is_text() ? std::string(other.text.text()) : hole_for(other.source);
  text.substitute(shown, place);
  if (!shown.empty() && (filled.empty() || filled.back() != shown)) filled.push_back(shown);
  take_origins_of(other);
  return shown;
}

void Effort::spend(size_t bytes) {
  constexpr size_t kMostBytes = size_t{128} << 20;
  spent_ += bytes;
  if (spent_ > kMostBytes) throw LimitExceeded("its values are past the limit of 128 MiB");
}

Value Effort::spent_on(Value value) {
  spend(value.weight());
  return value;
}

std::shared_ptr<void> Effort::deeper() {
  constexpr long kMostLevels = 120;
  if (levels_.use_count() > kMostLevels)
    throw LimitExceeded("its expressions are nested past the limit of 120 levels");
  return levels_;
}

size_t take_escape(std::string_view text, DerivedText& out) {
  if (const size_t length = take_code_point(text, out); length > 0) return length;
  const std::string_view escape = text.substr(0, text.starts_with("\\\r\n") ? 3 : 2);
  constexpr std::string_view kWritten = "ntr\\'\"";
  constexpr std::string_view kMeant = "\n\t\r\\'\"";
  if (const size_t index = kWritten.find(escape.back()); index != std::string_view::npos) {
    out.substitute(kMeant.substr(index, 1), escape);
  } else if (escape.back() != '\n') {
    out.copy(escape.substr(0, 1));
    return 1;
  }
  return escape.size();
}

std::optional<std::string> spelled_in_string(const Value& value, std::string_view place,
                                             std::string_view text) {
  const auto quoting = std::ranges::find_if(
      value.quotings, [place](const Quoting& each) { return lies_within(place, each.body); });
  if (quoting == value.quotings.end()) return std::nullopt;
  std::string spelled;
  for (std::string_view rest = text; !rest.empty();) {
    const auto field = std::ranges::find_if(quoting->fields, [rest](const auto& each) {
      return rest.starts_with(each.first) || rest.starts_with(each.second);
    });
    if (field != quoting->fields.end()) {
      spelled += field->second;
      rest.remove_prefix(rest.starts_with(field->first) ? field->first.size() : field->second.size());
      continue;
    }
    // A copy of what was filled in would not follow its variable.
    if (std::ranges::any_of(value.filled, [rest](const std::string& each) { return rest.starts_with(each); }))
      return std::nullopt;
    const char c = rest[0];
    rest.remove_prefix(1);
    const bool is_quote = !quoting->quote.empty() && c == quoting->quote[0] &&
                          (quoting->quote.size() == 1 || rest.empty() || rest[0] == c);
    const bool ends_line = quoting->quote.size() == 1 && (c == '\n' || c == '\r');
    if (quoting->special.find(c) != std::string::npos || (c == '\\' && !quoting->quote.empty()) ||
        (quoting->is_raw && (is_quote || ends_line)))
      return std::nullopt;
    if (is_quote || ends_line) spelled += '\\';
    spelled += !ends_line ? c : (c == '\n' ? 'n' : 'r');
  }
  return spelled;
}

}  // namespace prunelint::hosts
