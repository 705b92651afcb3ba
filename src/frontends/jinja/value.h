// Models Jinja's values, and adds the hole: a value that only a real run knows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "text/derived_text.h"

namespace prunelint::jinja {

struct Call;
struct Dict;
struct List;
struct Unknown;
class Evaluator;
class Object;

struct Undefined {
  std::string_view name;
};

struct None {};

class Value {
 public:
  Value() = default;
  Value(Undefined undefined) : data_(undefined) {}
  Value(None none) : data_(none) {}

  static Value of_bool(bool truth) { return Value(Data(truth)); }
  static Value of_int(int64_t number) { return Value(Data(number)); }
  static Value of_float(double number) { return Value(Data(number)); }
  static Value of_text(DerivedText text);
  static Value of_text(std::string_view text) { return of_text(DerivedText(text)); }
  // These throw LimitExceeded for nesting past the limit.
  static Value of_list(std::vector<Value> items);
  static Value of(List list);
  static Value of(Dict dict);
  static Value of(Unknown unknown, Setting setting = {});
  static Value hole(std::string_view label);
  template <typename T, typename... Arguments>
  static Value make(Arguments&&... arguments) {
    return Value(Data(std::shared_ptr<const Object>(new T(std::forward<Arguments>(arguments)...))));
  }

  bool is_undefined() const { return std::holds_alternative<Undefined>(data_); }
  bool is_none() const { return std::holds_alternative<None>(data_); }
  bool is_absent() const { return is_undefined() || is_none(); }

  // Each is null unless the value is of that kind.
  const Undefined* undefined() const { return std::get_if<Undefined>(&data_); }
  const bool* boolean() const { return std::get_if<bool>(&data_); }
  const int64_t* integer() const { return std::get_if<int64_t>(&data_); }
  const double* real() const { return std::get_if<double>(&data_); }
  const DerivedText* text() const { return pointer<const DerivedText>(); }
  List* list() const { return pointer<List>(); }
  Dict* dict() const { return pointer<Dict>(); }
  const Unknown* unknown() const { return pointer<const Unknown>(); }
  const Object* object() const { return pointer<const Object>(); }

  // The characters of a string; empty for any other value.
  std::string_view characters() const { return text() != nullptr ? text()->text() : std::string_view(); }

  // It is null if every run has the same value. A string's pieces and a container's items have their own.
  SettingPtr setting;

 private:
  using Data = std::variant<Undefined, None, bool, int64_t, double, std::shared_ptr<const DerivedText>,
                            std::shared_ptr<List>, std::shared_ptr<Dict>, std::shared_ptr<const Unknown>,
                            std::shared_ptr<const Object>>;

  explicit Value(Data data) : data_(std::move(data)) {}

  template <typename T>
  T* pointer() const {
    const auto* held = std::get_if<std::shared_ptr<T>>(&data_);
    return held != nullptr ? held->get() : nullptr;
  }

  Data data_;
};

struct List {
  std::vector<Value> items;
  std::string tail;  // the label of the unknown items that follow; empty if there are none
  bool is_tuple = false;
  size_t nesting = 0;
  // A generator is always true, and yields its items once.
  enum class Flow : uint8_t { kStored, kFresh, kSpent };
  Flow flow = Flow::kStored;
};

struct Dict {
  std::vector<std::pair<Value, Value>> entries;
  std::string rest;  // the label of the unknown entries beside these; empty if there are none
  size_t nesting = 0;

  const Value* find(std::string_view key) const;
  const Value* find(const Value& key) const;
  void set(Value key, Value value);
  void set(std::string_view key, Value value) { set(Value::of_text(key), std::move(value)); }
};

struct Unknown {
  std::string label;  // equal labels are equal values
  // A value that decides conditions but is never output, such as an environment variable or a stand-in date.
  std::optional<Value> hidden;
  // For a test, these say whether it is the opposite of `label`, and what it compares with a constant.
  bool negated = false;
  std::string compared;
};

// A function, a macro, or a framework's own kind of value.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  virtual std::string text() const = 0;
  // Whether a call only hands its arguments to code that the evaluator runs, or back to the caller.
  virtual bool only_passes_on() const { return false; }
  // If either of these returns nothing, the result is a hole.
  virtual std::optional<Value> attribute(std::string_view /*name*/) const { return std::nullopt; }
  virtual std::optional<Value> call(Evaluator& /*evaluator*/, const Call& /*call*/) const {
    return std::nullopt;
  }
};

// A known value holds no hole. A constant one also holds nothing that may differ between runs.
bool is_known(const Value& value);
bool is_constant(const Value& value);
// Merges the flags of all the settings in the value into `flags`.
void gather_flags(const Value& value, Setting& flags);

// Returns the hidden value if there is one, or else the value itself.
const Value& revealed(const Value& value);

// These follow Python's rules for truth and equality. The values must be known.
bool is_truthy(const Value& value);
bool equals(const Value& a, const Value& b);
std::optional<double> number_in(const Value& value);

Value deep_copy(const Value& value);

}  // namespace prunelint::jinja
