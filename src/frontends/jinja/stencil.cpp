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
  std::vector<SettingPtr> markers;
  const auto marker = [&markers] {
    return Value::of_text(DerivedText(kMarker, {}, markers.emplace_back(std::make_shared<Setting>())));
  };
  for (Value& value : call.positional) value = marker();
  for (Call::Keyword& keyword : call.keywords)
    keyword = {Value::of_text(keyword.name.characters()), marker()};
  Value result;
  try {
    VariantSearch variants;
    Evaluator evaluator(globals, variants);
    evaluator.cuts_stencil = true;
    result = evaluator.run_macro(macro, nullptr, call);
  } catch (const NoStencil&) {
    return std::nullopt;
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
  if (result.text() == nullptr || result.setting) return std::nullopt;
  Stencil stencil;
  for (const DerivedText::Piece& piece : result.text()->pieces()) {
    const std::string_view text = result.text()->text_of(piece);
    const auto argument = static_cast<size_t>(std::ranges::find(markers, piece.setting) - markers.begin());
    if (!piece.setting) {
      stencil.text += text;
    } else if (argument < markers.size() && text == kMarker) {
      stencil.gaps.push_back({stencil.text.size(), argument, piece.origin.data() == nullptr});
    } else {
      return std::nullopt;
    }
  }
  return stencil;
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

  spend(stencil->gaps.size() / 2);
  // A caller shows all that a macro wrote at its own tag, so that needs no more than one origin.
  DerivedText text;
  std::string written;
  written.reserve(2 * stencil->text.size());
  size_t copied = 0;
  for (const auto& [offset, argument, keeps_origin] : stencil->gaps) {
    written.append(stencil->text, copied, offset - copied);
    copied = offset;
    const size_t by_position = call.positional.size();
    const DerivedText& given =
        *(argument < by_position ? call.positional[argument] : call.keywords[argument - by_position].value)
             .text();
    if (keeps_origin) {
      text.substitute(std::exchange(written, {}), macro.source);
      text.copy_from(given);
    } else {
      written += given.text();
    }
    check_text_size(text.text().size() + written.size());
  }
  text.substitute(written.append(stencil->text, copied), macro.source);
  return Value::of_text(std::move(text));
}

}  // namespace prunelint::jinja
