// Operations on values, which pass on what is unknown or may differ between runs.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "frontends/jinja/call.h"

namespace prunelint::jinja {

struct Frame;

// How an operation is written: `open`, its subject, the three middle parts, its arguments and `close`.
struct Shape {
  std::string_view open;
  std::string_view before_name;
  std::string_view name;
  std::string_view after_name;
  std::string_view close;
};

enum class Reach : uint8_t {
  kDeep,   // the result depends on all that its operands hold
  kOuter,  // it only moves items and pieces of text about, and takes holes as arguments
};

using Compute = std::function<std::optional<Value>(const Value& subject, const Call& call)>;

// Runs `compute` if enough is known. Otherwise, or if that gives nothing, returns a hole named by `shape`.
Value derive(const Shape& shape, const Value& subject, const Call& call, Reach reach, const Compute& compute);

// Makes the setting for a value that depends on the template's variant, and so has no formula.
SettingPtr unsettled_setting(const Value& value);
// Whether every run finds it true, or every run false.
bool is_settled_test(const Value& value);

Value concatenated(std::span<const Value> parts);
Value operate(std::string_view sign, const Value& left, const Value& right);
Value opposite(const Value& test);
Value attribute_of(const Value& value, std::string_view name);
Value item_at(const Value& value, const Value& key);
Value slice_of(const Value& value, const Call& bounds);

// Returns the items that a loop sees, or nothing if the value is unknown or cannot be looped over.
std::optional<List> items_of(const Value& value);
// Returns a negative number, zero or a positive one, or nothing for values that have no order.
std::optional<int> order_of(const Value& a, const Value& b);

Value closure_value(const Node& definition, const std::shared_ptr<Frame>& closure);

// Whether the SQL lexer reads this very tag as one hole, inside quotes as well.
bool is_plain_marker(std::string_view tag);

}  // namespace prunelint::jinja
