// Renders templates. What cannot be known becomes a hole; only a limit stops it, by LimitExceeded.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/jinja/call.h"
#include "frontends/jinja/stencil.h"
#include "frontends/jinja/variant_search.h"

namespace prunelint::jinja {

// The names that a template does not define itself.
class Globals {
 public:
  Globals() = default;
  Globals(const Globals&) = delete;
  Globals& operator=(const Globals&) = delete;
  virtual ~Globals() = default;

  virtual Value find(std::string_view name, Evaluator& evaluator) = 0;
  // It is null if each macro is to be run at each call.
  virtual const Stencils* stencils() { return nullptr; }
  // The template that `{% include %}` names. It is null if that cannot be read.
  virtual const Body* included(std::string_view /*name*/) { return nullptr; }
  // The template has tested or compared the object itself, as in `{% if f %}`, under this outermost tag.
  virtual void note_test_of(const Object& /*object*/, std::string_view /*tag*/) {}
};

struct Frame {
  std::shared_ptr<Frame> outer;
  std::vector<std::pair<std::string_view, Value>> names;

  Value* find(std::string_view name);
  void set(std::string_view name, Value value);
};

// `definition` must outlive the value.
Value macro_value(const Node& definition);
// The function that dbt calls `return`.
Value return_function();

class Evaluator {
 public:
  Evaluator(Globals& globals, VariantSearch& variants) : globals_(globals), variants_(variants) {}
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  // Text from outside `home`, such as a macro's, gets the tag that wrote it as its origin.
  DerivedText render(const Body& body, std::string_view home);
  // Renders a string as a template. A lone `{{ x }}` gives `x` itself. Throws SyntaxError.
  Value render_string(const DerivedText& source);

  Value call(const Value& callee, const Call& call);
  Value run_macro(const Node& definition, std::shared_ptr<Frame> closure, const Call& call);
  // Implements dbt's `return`.
  void finish_macro(Value result);

  bool truth_of(const Value& given);
  // Call this before a list or dict is changed.
  void will_change(const Value& container);

  // Returns the tests and loops so far whose outcome may differ between runs.
  const std::vector<std::string_view>& unsettled() const { return unsettled_; }
  // Returns the whole `if` block of each such test.
  const std::vector<std::string_view>& unsettled_blocks() const { return unsettled_blocks_; }
  // The tag of the outermost template that is being rendered.
  std::string_view current_tag() const { return tag_; }

  // Whether a hole that depends on no local name is copied as it is written.
  bool keeps_holes = false;
  bool reads_yaml = false;
  bool cuts_stencil = false;  // It throws NoStencil.

 private:
  enum class Flow : uint8_t { kOn, kBreak, kContinue, kReturn };

  // Collects the output, with the flags that apply to all of it.
  struct Sink {
    DerivedText text;
    std::string_view home;
    bool repeated = false;
    bool conditional = false;
  };

  void run(const Body& body, Sink& out);
  void run(const Node& node, Sink& out);
  void run_output(const Node& node, Sink& out);
  void run_if(const Node& node, Sink& out);
  void run_for(const Node& node, Sink& out);
  void run_capture(const Node& node, Sink& out);
  void run_call(const Node& node, Sink& out);
  void run_with(const Node& node, Sink& out);
  void run_include(const Node& node, Sink& out);
  void write(const Value& value, const Node& node, Sink& out);
  void assign(const Expr& target, Value value);
  void unsettle_targets(const Body& body);
  void bind_parameters(const Node& definition, const Call& call);
  List loop_items(const Node& node, const Value& iterable);
  std::shared_ptr<Frame> closure();

  Value evaluate(const Expr& expr);
  // Call these before a value is looked into, rather than passed on or pasted.
  void inspect(const Value& value) const;
  void inspect(const Call& call) const;
  void note_test_of(const Value& value);
  Value look_up(std::string_view name);
  Value operate_on(std::string_view sign, const Value& left, const Value& right) const;
  Value evaluate_arithmetic(const Expr& expr);
  Value evaluate_logic(const Expr& expr);
  Value evaluate_comparison(const Expr& expr);
  Value evaluate_chain(const Expr& chain, const Value* caller);
  Value apply_step(const Value& value, const Expr& step);
  Call arguments_of(const Expr& step);

  Globals& globals_;
  VariantSearch& variants_;
  std::shared_ptr<Frame> frame_;
  Flow flow_ = Flow::kOn;
  Value returned_;
  std::string_view tag_;
  std::string unknown_loop_;  // the label of the innermost loop over a hole
  size_t renders_ = 0;
  size_t macros_ = 0;
  size_t local_reads_ = 0;
  std::vector<std::string_view> unsettled_;
  std::vector<std::string_view> unsettled_blocks_;
  std::deque<std::pair<DerivedText, Body>> strings_;
  // The destructor empties these, which breaks any reference cycle.
  std::vector<std::shared_ptr<Frame>> captured_;
  std::vector<Value> changed_;
};

}  // namespace prunelint::jinja
