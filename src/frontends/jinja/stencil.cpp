#include "frontends/jinja/stencil.h"

#include <algorithm>

#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::jinja {
namespace {

constexpr size_t kStencilSteps = limits::kTemplateSteps / 10;
constexpr std::string_view kMarker = "\x01";

bool is_fixed_text(const Value& value) { return value.text() != nullptr && is_constant(value); }

}  // namespace

std::optional<Stencils::Stencil> Stencils::cut(const Node& macro, Call call, Globals& globals) {
  const Allowance allowance(kStencilSteps);
  Stencil stencil;
  const auto marker = [&stencil] {
    return Value::of_text(
        DerivedText(kMarker, {}, stencil.markers.emplace_back(std::make_shared<Setting>())));
  };
  for (Value& value : call.positional) value = marker();
  for (Call::Keyword& keyword : call.keywords)
    keyword = {Value::of_text(keyword.name.characters()), marker()};
  try {
    VariantSearch variants;
    Evaluator evaluator(globals, variants);
    evaluator.cuts_stencil = true;
    const Value result = evaluator.run_macro(macro, nullptr, call);
    if (result.text() == nullptr || result.setting) return std::nullopt;
    stencil.text = *result.text();
  } catch (const NoStencil&) {
    return std::nullopt;
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
  const auto is_plain = [&stencil](const DerivedText::Piece& piece) {
    return !piece.setting ||
           (std::ranges::count(stencil.markers, piece.setting) > 0 && stencil.text.text_of(piece) == kMarker);
  };
  return std::ranges::all_of(stencil.text.pieces(), is_plain) ? std::optional(std::move(stencil))
                                                              : std::nullopt;
}

std::optional<Value> Stencils::result_of(const Node& macro, const Call& call, Globals& globals) const {
  if (call.has_unknown_spread || !std::ranges::all_of(call.positional, is_fixed_text) ||
      !std::ranges::all_of(call.keywords, is_fixed_text, &Call::Keyword::value))
    return std::nullopt;
  std::string passing(call.positional.size(), ',');
  for (const Call::Keyword& keyword : call.keywords) passing.append(keyword.name.characters()).append("=");
  const std::optional<Stencil>& stencil =
      stencils_.get({&macro, passing}, [&] { return cut(macro, call, globals); });
  if (!stencil) return std::nullopt;

  const std::span<const DerivedText::Piece> pieces = stencil->text.pieces();
  spend(pieces.size() / 4);
  DerivedText text;
  text.reserve(2 * stencil->text.text().size(), 1);
  for (const DerivedText::Piece& piece : pieces) {
    const auto index =
        static_cast<size_t>(std::ranges::find(stencil->markers, piece.setting) - stencil->markers.begin());
    // A caller shows all that a macro wrote at its own tag, so one piece will do.
    if (index == stencil->markers.size()) {
      text.substitute(stencil->text.text_of(piece), macro.source);
      continue;
    }
    const Value& given = index < call.positional.size() ? call.positional[index]
                                                        : call.keywords[index - call.positional.size()].value;
    // What is only handed back keeps its own origin.
    if (piece.origin.data() != nullptr) {
      text.substitute(given.characters(), macro.source);
    } else {
      text.copy_from(*given.text());
    }
    check_text_size(text.text().size());
  }
  return Value::of_text(std::move(text));
}

}  // namespace prunelint::jinja
