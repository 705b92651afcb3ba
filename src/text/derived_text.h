#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

// Marks a template value that may differ between runs, such as a dbt var.
struct Setting {
  std::string formula;  // an expression that gives it anywhere in the model; empty if there is none
  bool unknown = false;
  bool reads_clock = false;
  bool may_be_unset = false;  // it has no default, so only some runs can evaluate the formula
  bool model_only = false;    // the formula means something else in a YAML file
};

using SettingPtr = std::shared_ptr<const Setting>;

// Text put together from pieces of other text, such as a template's output or the SQL in a string literal.
class DerivedText {
 public:
  enum class Tie : uint8_t {
    kSubstituted,
    kQuoted,  // The text is unchanged, but an edit there would be misread or affect other places too.
    kVerbatim,
  };

  struct Piece {
    size_t offset;
    std::string_view origin;
    Tie tie;
    SettingPtr setting;
  };

  DerivedText() = default;
  explicit DerivedText(std::string_view text, std::string_view origin = {}, SettingPtr setting = nullptr) {
    substitute(text, origin, std::move(setting));
  }

  // Appends `origin` unchanged.
  void copy(std::string_view origin, Tie tie = Tie::kVerbatim) { append(origin, origin, tie, nullptr); }
  // Appends `text`, which stands for `origin`.
  void substitute(std::string_view text, std::string_view origin, SettingPtr setting = nullptr) {
    append(text, origin, Tie::kSubstituted, std::move(setting));
  }
  void append(std::string_view text, std::string_view origin, Tie tie, SettingPtr setting);
  // Appends a view into the text of `other`, keeping its origins.
  void copy_from(const DerivedText& other, std::string_view part);
  void copy_from(const DerivedText& other) { copy_from(other, other.text()); }
  void reserve(size_t bytes, size_t pieces) {
    text_.reserve(bytes);
    pieces_.reserve(pieces);
  }
  // Marks the text as unfit for edits, because its origin has quoting of its own.
  void freeze();

  std::string_view text() const { return text_; }
  std::span<const Piece> pieces() const { return pieces_; }
  bool has_settings() const {
    return std::ranges::any_of(pieces_, [](const Piece& piece) { return piece.setting != nullptr; });
  }
  std::string_view text_of(const Piece& piece) const;
  DerivedText slice(std::string_view part) const;

  // The origins of the first and last character of a view into text(), which may lie in different texts.
  struct Ends {
    std::string_view first;
    std::string_view last;
    Tie tie;  // It is kSubstituted unless the view lies in one piece.
  };
  Ends origins_of(std::string_view part) const;

  // Returns a copy in which `fallback` replaces each origin that lies outside `home`.
  DerivedText anchored(std::string_view home, std::string_view fallback) const;

 private:
  const Piece& piece_at(size_t offset) const;

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace prunelint
