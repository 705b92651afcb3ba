#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "data/document.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Kind = DataNode::Kind;

constexpr char kHiddenQuestionMark = '\x1f';

// As YAML 1.1 reads a scalar without quotes, which is what dbt does.
void resolve_plain(DataNode& node) {
  const std::string& text = node.text;
  for (const std::string_view word : {"true", "yes", "on", "false", "no", "off"}) {
    if (!same_name(text, word)) continue;
    node.kind = Kind::kBool;
    node.truth = word == "true" || word == "yes" || word == "on";
  }
  const bool has_digit = std::ranges::any_of(text, is_digit);
  if (has_digit &&
      text.find_first_not_of("0123456789.", text.starts_with('-') ? 1 : 0) == std::string::npos &&
      std::ranges::count(text, '.') <= 1)
    node.kind = Kind::kNumber;
}

// Zero if the quote is never closed.
size_t quoted_length(std::string_view text) {
  for (size_t at = 1; at < text.size(); ++at) {
    const bool escapes = text[0] == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
    if (escapes) {
      ++at;
    } else if (text[at] == text[0]) {
      return at + 1;
    }
  }
  return 0;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Document& document, std::string_view text) : document_(document), text_(text) {}

  std::string_view from(const YAML::Mark& mark) const {
    return text_.substr(std::min(static_cast<size_t>(std::max(mark.pos, 0)), text_.size()));
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(Kind::kNull, mark, anchor); }
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override { attach(*anchors_.at(anchor)); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    DataNode& node = add(Kind::kText, mark, anchor);
    node.text = value;
    std::ranges::replace(node.text, kHiddenQuestionMark, '?');
    if (tag == "?") resolve_plain(node);
    const std::string_view rest = from(mark);
    size_t length = rest.starts_with(node.text) ? value.size() : 0;
    if (rest.starts_with('"') || rest.starts_with('\'')) {
      length = quoted_length(rest);
      // yaml-cpp takes the end of the file for the closing quote.
      if (length == 0) throw YAML::ParserException(mark, "a string is never closed");
    }
    node.exact = length > 0;
    node.source = rest.substr(0, node.exact ? length : rest.substr(0, 200).find_first_of("\r\n"));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Kind::kList, mark, anchor, style);
  }
  void OnSequenceEnd() override { open_.pop_back(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Kind::kMap, mark, anchor, style);
  }

  void OnMapEnd() override {
    DataNode& map = *open_.back();
    open_.pop_back();
    std::vector<DataNode::Entry> own;
    for (size_t i = 0; i + 1 < map.items.size(); i += 2) {
      if (map.items[i]->source == "<<") {
        merge(*map.items[i + 1], map);
      } else {
        own.push_back({map.items[i], map.items[i + 1]});
      }
    }
    map.entries.insert(map.entries.end(), own.begin(), own.end());
    map.items = {};
  }

 private:
  void count(size_t values) {
    values_ += values;
    if (values_ > limits::kYamlValues)
      throw LimitExceeded(formatted("the file is past the limit of {} YAML values", limits::kYamlValues));
  }

  // Earlier maps beat later ones, so they go last.
  void merge(const DataNode& merged, DataNode& map) {
    for (const DataNode* other : merged.kind == Kind::kList ? merged.items : std::vector{&merged}) {
      count(other->entries.size());
      if (other != &map)
        map.entries.insert(map.entries.begin(), other->entries.begin(), other->entries.end());
    }
  }

  void attach(const DataNode& node) {
    count(1);
    if (open_.empty()) {
      document_.top = &node;
    } else {
      open_.back()->items.push_back(&node);
    }
  }

  DataNode& add(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    DataNode& node = document_.nodes.emplace_back(DataNode{kind});
    node.source = from(mark).substr(0, 1);
    node.shared = anchor != YAML::NullAnchor || (!open_.empty() && open_.back()->shared);
    anchors_.resize(std::max(anchors_.size(), anchor + 1));
    anchors_[anchor] = &node;
    attach(node);
    return node;
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    DataNode& node = add(kind, mark, anchor);
    node.flow = style == YAML::EmitterStyle::Flow;
    open_.push_back(&node);
  }

  Document& document_;
  std::string_view text_;
  std::vector<DataNode*> open_;
  std::vector<const DataNode*> anchors_;
  size_t values_ = 0;
};

}  // namespace

std::shared_ptr<const Document> parse_yaml(SourcePtr file, std::optional<std::string_view> part) {
  const auto document = std::make_shared<Document>(Document{std::move(file)});
  const std::string_view source = part.value_or(document->file->text());
  TreeBuilder builder(*document, source);
  std::string text(source);
  // yaml-cpp knows no line that ends in a lone CR.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  // Nor does it take a `?` inside a plain scalar in brackets, as in a URL.
  for (size_t at = text.find('?', 1); at != std::string::npos; at = text.find('?', at + 1)) {
    if (!is_space(text[at - 1]) && std::string_view("{[,").find(text[at - 1]) == std::string_view::npos)
      text[at] = kHiddenQuestionMark;
  }
  std::istringstream stream(std::move(text));
  try {
    YAML::Parser(stream).HandleNextDocument(builder);
  } catch (const YAML::DeepRecursion& error) {
    document->problem = {"the YAML is nested past its limit", builder.from(error.mark).substr(0, 1)};
  } catch (const YAML::Exception& error) {
    document->problem = {"the YAML is broken: " + printable(error.msg), builder.from(error.mark).substr(0, 1),
                         true};
  } catch (const LimitExceeded& limit) {
    document->problem = {limit.what()};
  }
  if (document->problem) document->top = nullptr;
  return document;
}

}  // namespace prunelint
