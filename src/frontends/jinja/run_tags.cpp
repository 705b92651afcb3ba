// Runs Jinja tags.
#include <algorithm>

#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/operations.h"
#include "frontends/jinja/restore.h"
#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"
#include "text/source_file.h"

namespace prunelint::jinja {
namespace {

using Tie = DerivedText::Tie;

class Loop final : public Object {
 public:
  Loop(Value items, size_t index) : items_(std::move(items)), index_(index) {}

  std::string text() const override { return "loop"; }

  std::optional<Value> attribute(std::string_view name) const override {
    const std::vector<Value>& items = items_.list()->items;
    const auto number = [](size_t count) { return Value::of_int(static_cast<int64_t>(count)); };
    const bool is_last = index_ + 1 == items.size();
    if (name == "first") return Value::of_bool(index_ == 0);
    if (name == "last") return Value::of_bool(is_last);
    if (name == "index" || name == "index0") return number(index_ + (name == "index" ? 1 : 0));
    if (name == "revindex" || name == "revindex0")
      return number(items.size() - index_ - (name == "revindex" ? 0 : 1));
    if (name == "length") return number(items.size());
    if (name == "previtem") return index_ == 0 ? Value() : items[index_ - 1];
    if (name == "nextitem") return is_last ? Value() : items[index_ + 1];
    if (name != "cycle") return std::nullopt;
    return function_value(name, [index = index_](Evaluator& /*evaluator*/, const Call& call) {
      return call.get(index % std::max<size_t>(call.positional.size(), 1));
    });
  }

 private:
  Value items_;
  size_t index_;
};

std::shared_ptr<Frame> inside(std::shared_ptr<Frame> outer) {
  return std::make_shared<Frame>(Frame{std::move(outer)});
}

// An origin in a string that was rendered as a template becomes that string's own origin.
DerivedText traced_through(const DerivedText& rendered, const DerivedText& source) {
  DerivedText result;
  for (const DerivedText::Piece& piece : rendered.pieces()) {
    if (piece.tie != Tie::kSubstituted && !piece.setting) {
      result.copy_from(source, piece.origin);
      continue;
    }
    const DerivedText::Ends ends = source.origins_of(piece.origin);
    result.substitute(rendered.text_of(piece), ends.first, piece.setting);
  }
  result.freeze();
  return result;
}

// The list in `{{ columns.append(x) or '' }}` and `{% set _ = columns.extend(xs) %}`, or else nothing.
std::string_view list_grown_by(const Expr& expr) {
  if (expr.kind == Expr::Kind::kOr) return list_grown_by(expr.children[0]);
  const bool grows = expr.kind == Expr::Kind::kChain && expr.children.size() > 2 &&
                     (expr.children[1].name == "append" || expr.children[1].name == "extend");
  return grows ? expr.children[0].name : std::string_view();
}

}  // namespace

Value* Frame::find(std::string_view name) {
  for (Frame* frame = this; frame != nullptr; frame = frame->outer.get()) {
    spend(frame->names.size() / 32);
    const auto found = std::ranges::find(frame->names, name, &std::pair<std::string_view, Value>::first);
    if (found != frame->names.end()) return &found->second;
  }
  return nullptr;
}

void Frame::set(std::string_view name, Value value) {
  spend(names.size() / 32);
  const auto found = std::ranges::find(names, name, &std::pair<std::string_view, Value>::first);
  (found == names.end() ? names.emplace_back(name, Value()) : *found).second = std::move(value);
}

Evaluator::~Evaluator() {
  for (const std::shared_ptr<Frame>& frame : captured_) frame->names.clear();
  for (const Value& container : changed_) {
    if (container.list() != nullptr) container.list()->items.clear();
    if (container.dict() != nullptr) container.dict()->entries.clear();
  }
}

DerivedText Evaluator::render(const Body& body, std::string_view home) {
  const Restore scope(frame_, inside(nullptr));
  const Restore count(renders_, renders_ + 1);
  const Restore flow(flow_, Flow::kOn);
  Sink out{{}, home};
  run(body, out);
  return std::move(out.text);
}

Value Evaluator::render_string(const DerivedText& source) {
  // Holes in the string look like tags, but they are the result of an earlier rendering.
  if (!has_markup(source.text()) || !is_known(Value::of_text(source))) return Value::of_text(source);
  spend(source.text().size() / 4);
  auto& [text, body] = strings_.emplace_back(source, Body());
  try {
    body = parse_template(text.text());
  } catch (SyntaxError& error) {
    error.where = text.origins_of(error.where).first;
    throw;
  }
  if (body.size() == 1 && body[0].kind == Node::Kind::kOutput) {
    const Restore scope(frame_, inside(nullptr));
    Value value = evaluate(body[0].values[0]);
    if (value.text() == nullptr || value.setting) return value;
    return Value::of_text(traced_through(value.text()->anchored(text.text(), body[0].source), text));
  }
  return Value::of_text(traced_through(render(body, text.text()), text));
}

void Evaluator::will_change(const Value& container) {
  const bool is_latest = !changed_.empty() && changed_.back().list() == container.list() &&
                         changed_.back().dict() == container.dict();
  if (!is_latest) changed_.push_back(container);
  if (container.list() != nullptr && !unknown_loop_.empty()) container.list()->tail = unknown_loop_;
}

std::shared_ptr<Frame> Evaluator::closure() { return captured_.emplace_back(frame_); }

void Evaluator::run(const Body& body, Sink& out) {
  const WalkGuard guard;
  for (const Node& node : body) {
    if (flow_ != Flow::kOn) return;
    spend();
    if (renders_ == 1 && macros_ == 0) tag_ = node.source;
    run(node, out);
    check_text_size(out.text.text().size());
  }
}

void Evaluator::run(const Node& node, Sink& out) {
  switch (node.kind) {
    case Node::Kind::kText:
      spend_on_text(node.source.size());
      out.text.append(node.source, node.source, out.repeated ? Tie::kQuoted : Tie::kVerbatim,
                      out.conditional ? unsettled_setting(Value()) : nullptr);
      break;
    case Node::Kind::kOutput: run_output(node, out); break;
    case Node::Kind::kIf: run_if(node, out); break;
    case Node::Kind::kFor: run_for(node, out); break;
    case Node::Kind::kCapture: run_capture(node, out); break;
    case Node::Kind::kCall: run_call(node, out); break;
    case Node::Kind::kWith: run_with(node, out); break;
    case Node::Kind::kSet: {
      Value value = evaluate(node.values[0]);
      if (!node.targets.empty()) assign(node.targets[0], std::move(value));
      break;
    }
    case Node::Kind::kMacro: frame_->set(node.name, closure_value(node, closure())); break;
    case Node::Kind::kBlock:
      if (node.keyword == "block") run(node.bodies[0], out);
      break;
    case Node::Kind::kJump: flow_ = node.keyword == "break" ? Flow::kBreak : Flow::kContinue; break;
    case Node::Kind::kImport:
      for (const Expr& name : node.targets) frame_->set(name.name, Value::hole(name.name));
      break;
    case Node::Kind::kInclude: run_include(node, out); break;
  }
}

void Evaluator::write(const Value& value, const Node& node, Sink& out) {
  const bool is_plain = value.text() != nullptr && !value.setting;
  const DerivedText spelled = is_plain ? DerivedText() : text_of(value);
  const DerivedText& text = is_plain ? *value.text() : spelled;
  spend_on_text(text.text().size());
  spend(text.pieces().size());
  for (const DerivedText::Piece& piece : text.pieces()) {
    const bool at_home = piece.origin.data() != nullptr && lies_within(piece.origin, out.home);
    SettingPtr setting = piece.setting;
    if (out.conditional) {
      setting = setting ? std::make_shared<Setting>(Setting{{}, setting->unknown, setting->reads_clock})
                        : unsettled_setting(Value());
    }
    out.text.append(text.text_of(piece), at_home ? piece.origin : node.source,
                    at_home ? std::min(piece.tie, Tie::kQuoted) : Tie::kSubstituted, std::move(setting));
  }
}

void Evaluator::run_output(const Node& node, Sink& out) {
  const size_t reads_before = local_reads_;
  const Value value = evaluate(node.values[0]);
  if (keeps_holes && value.unknown() != nullptr && local_reads_ == reads_before &&
      is_plain_marker(node.source)) {
    out.text.copy(node.source, out.repeated ? Tie::kQuoted : Tie::kVerbatim);
  } else {
    write(value, node, out);
  }
}

void Evaluator::run_if(const Node& node, Sink& out) {
  bool settled = true;
  size_t branch = 0;
  for (; branch < node.values.size(); ++branch) {
    const Value test = evaluate(node.values[branch]);
    if (!is_settled_test(test)) {
      settled = false;
      unsettled_.push_back(node.values[branch].source);
    }
    if (truth_of(test)) break;
  }
  if (branch < node.bodies.size()) {
    const Restore conditional(out.conditional, out.conditional || (!settled && !keeps_holes));
    run(node.bodies[branch], out);
  }
  if (settled) return;
  unsettled_blocks_.push_back(node.source);
  for (const Body& body : node.bodies) unsettle_targets(body);
}

// What any branch assigns may differ between runs, whichever was taken.
void Evaluator::unsettle_targets(const Body& body) {
  const WalkGuard guard(body.size());
  for (const Node& node : body) {
    if (node.kind == Node::Kind::kIf) {
      for (const Body& inner : node.bodies) unsettle_targets(inner);
    }
    std::string_view name;
    if ((node.kind == Node::Kind::kSet || node.kind == Node::Kind::kCapture) && !node.targets.empty()) {
      name = node.targets[0].name;
    } else if (node.kind == Node::Kind::kSet && node.values[0].kind == Expr::Kind::kChain) {
      name = node.values[0].children[0].name;  // as in `do columns.append(...)`
    }
    const bool has_value = node.kind == Node::Kind::kSet || node.kind == Node::Kind::kOutput;
    if (Value* grown = has_value ? frame_->find(list_grown_by(node.values[0])) : nullptr) will_change(*grown);
    Value* value = name.empty() ? nullptr : frame_->find(name);
    if (value == nullptr) continue;
    value->setting = unsettled_setting(*value);
    // Other items of a loop over a hole may take the branch that changes the list.
    if (node.targets.empty() && value->list() != nullptr) will_change(*value);
  }
}

List Evaluator::loop_items(const Node& node, const Value& iterable) {
  List items = items_of(iterable).value_or(List{{}, as_label(describe(iterable))});
  if (!items.tail.empty()) items.items.push_back(Value::hole(items.tail + "[i]"));
  if (iterable.setting) {
    for (Value& item : items.items) item.setting = unsettled_setting(item);
  }
  if (node.values.size() == 1) return items;
  std::erase_if(items.items, [&](const Value& item) {
    const Restore scope(frame_, inside(frame_));
    assign(node.targets[0], item);
    const Value test = evaluate(node.values[1]);
    inspect(test);
    return test.unknown() == nullptr && !truth_of(test);
  });
  return items;
}

void Evaluator::run_for(const Node& node, Sink& out) {
  const Value iterable = evaluate(node.values[0]);
  inspect(iterable);
  const Value held = Value::of(loop_items(node, iterable));
  const List& list = *held.list();
  const bool settled = !iterable.setting && list.tail.empty();
  if (!settled) unsettled_.push_back(node.values[0].source);
  const Restore conditional(out.conditional, out.conditional || !settled);
  const Restore repeated(out.repeated, true);
  if (list.items.empty() && node.bodies.size() > 1) run(node.bodies[1], out);
  for (size_t index = 0; index < list.items.size() && flow_ == Flow::kOn; ++index) {
    const bool on_hole = !list.tail.empty() && index + 1 == list.items.size();
    const Restore label(unknown_loop_, on_hole ? list.tail : unknown_loop_);
    const Restore scope(frame_, inside(frame_));
    assign(node.targets[0], list.items[index]);
    frame_->set("loop", Value::make<Loop>(held, index));
    run(node.bodies[0], out);
    if (flow_ == Flow::kContinue) flow_ = Flow::kOn;
  }
  if (flow_ == Flow::kBreak) flow_ = Flow::kOn;
}

void Evaluator::run_capture(const Node& node, Sink& out) {
  Sink captured{{}, out.home, true};
  {
    const Restore scope(frame_, inside(frame_));
    run(node.bodies[0], captured);
  }
  Value value = Value::of_text(std::move(captured.text));
  for (const Expr& filter : node.values) value = apply_step(value, filter);
  if (node.targets.empty()) {
    write(value, node, out);
  } else {
    assign(node.targets[0], std::move(value));
  }
}

void Evaluator::run_call(const Node& node, Sink& out) {
  const Value caller = closure_value(node, closure());
  write(evaluate_chain(node.values[0], &caller), node, out);
}

// Its text counts as written by the tag, so that no edit reaches a file which others include too.
void Evaluator::run_include(const Node& node, Sink& out) {
  const Body* body = node.name.empty() ? nullptr : globals_.included(node.name);
  if (body == nullptr) return write(Value::hole(node.source), node, out);
  const Restore scope(frame_, inside(frame_));
  const Restore count(renders_, renders_ + 1);
  Sink inner{{}, out.home, out.repeated, out.conditional};
  run(*body, inner);
  out.text.copy_from(inner.text.anchored(out.home, tag_));
}

void Evaluator::run_with(const Node& node, Sink& out) {
  std::shared_ptr<Frame> frame = inside(frame_);
  for (const Expr& target : node.targets)
    frame->set(target.name, target.children.empty() ? Value() : evaluate(target.children[0]));
  const Restore scope(frame_, std::move(frame));
  run(node.bodies[0], out);
}

void Evaluator::assign(const Expr& target, Value value) {
  if (target.kind == Expr::Kind::kTuple) {
    inspect(value);
    for (size_t i = 0; i < target.children.size(); ++i)
      assign(target.children[i], item_at(value, Value::of_int(static_cast<int64_t>(i))));
  } else if (target.children.empty()) {
    frame_->set(target.name, std::move(value));
  } else if (const Value holder = look_up(target.name); holder.dict() != nullptr) {
    will_change(holder);
    // How often a loop over a hole adds to a number is unknown.
    if (!unknown_loop_.empty() && number_in(value))
      value = Value::hole(std::string(target.source) + " after " + unknown_loop_);
    holder.dict()->set(target.children[0].name, std::move(value));
  }
}

}  // namespace prunelint::jinja
