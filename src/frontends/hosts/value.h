// What an expression of Python or Terraform gives, as far as that is known without running anything.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "text/derived_text.h"
#include "text/source_file.h"

namespace prunelint::hosts {

// How a string's text is written, which an edit inside it has to follow.
struct Quoting {
  std::string_view body;
  std::string_view quote;  // It is empty in a heredoc and in a file.
  bool is_raw = false;
  // These characters have a meaning of their own in it.
  std::string special;
  // Each hole that gives the same value twice, as the SQL has it and as it is written.
  std::vector<std::pair<std::string, std::string_view>> fields;
};

struct Member;

struct Value {
  enum class Kind : uint8_t { kUnknown, kText, kList, kMap, kCall };
  Kind kind = Kind::kUnknown;
  std::string_view source;
  DerivedText text;
  std::string callee;
  std::vector<Value> items;
  std::vector<Member> members;
  std::vector<Quoting> quotings;
  std::vector<std::string> filled;  // These were put into the text, so an edit must not copy them.
  std::vector<SourcePtr> files;     // The text was read from these.

  std::vector<std::string> bindings;  // It was read through these names of Python, each with its scope.
  bool is_replaceable = false;        // It rests on a default, or on a name that is bound more than once.

  static Value of_text(std::string_view text, std::string_view source);
  bool is_text() const { return kind == Kind::kText; }
  // It is empty unless it is a text without holes.
  std::string_view word() const {
    return text.text().find("{{") == std::string_view::npos ? text.text() : "";
  }
  const Value* find(std::string_view name) const;
  const Value& operator[](std::string_view name) const;
  // The size of all that it holds, which the limit on work counts.
  size_t weight() const;

  void take_origins_of(const Value& other);
  // Appends a text that keeps its own quoting, or else a hole.
  void join(const Value& other);
  // Appends what a field stands for, and returns it as the SQL has it. The field is written at `place`.
  std::string fill(const Value& other, std::string_view place);
};

struct Member {
  std::string name;
  Value value;
};

// Counts the work of evaluating one file. Throws LimitExceeded.
class Effort {
 public:
  void spend(size_t bytes);
  Value spent_on(Value value);
  // It lives as long as one level of evaluation does.
  std::shared_ptr<void> deeper();

 private:
  size_t spent_ = 0;
  std::shared_ptr<void> levels_ = std::make_shared<char>();
};

// Appends the text of a backslash escape, and returns the length of the escape.
size_t take_escape(std::string_view text, DerivedText& out);

// The text of an edit at `place`, as that string has to spell it. It gives nothing if that cannot be done.
std::optional<std::string> spelled_in_string(const Value& value, std::string_view place,
                                             std::string_view text);

}  // namespace prunelint::hosts
