#include <yaml.h>

#include <algorithm>
#include <map>

#include "data/document.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Kind = DataNode::Kind;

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

std::string_view yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : std::string_view();
}

struct BrokenYaml {
  std::string message;
  std::string_view at;
};

// The events of a text, with their places in it.
class YamlEvents {
 public:
  explicit YamlEvents(std::string_view source) : source_(source), text_(valid_utf8(source)) {
    // A byte of Windows' punctuation becomes a control character, which YAML forbids.
    for (size_t at = text_.find('\xC2'); at != std::string::npos; at = text_.find('\xC2', at + 1)) {
      if (static_cast<unsigned char>(text_[at + 1]) < 0xA0) text_[at + 1] = '\xBF';
    }
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  // Throws BrokenYaml.
  const yaml_event_t& next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    size_t place = parser_.problem_mark.index;
    if (parser_.error == YAML_READER_ERROR)
      place = count_characters(std::string_view(text_).substr(0, parser_.problem_offset));
    // What is never closed is shown where it opens.
    if (parser_.context != nullptr && from(place).empty()) place = parser_.context_mark.index;
    throw BrokenYaml{formatted("{}{}{}", parser_.problem, parser_.context != nullptr ? " " : "",
                               parser_.context != nullptr ? parser_.context : ""),
                     from(place).substr(0, 1)};
  }

  // The source from a character on. The library counts characters, and mostly moves forward.
  std::string_view from(size_t character) {
    if (character < characters_) characters_ = bytes_ = 0;
    for (; characters_ < character && bytes_ < source_.size(); ++characters_) {
      const bool is_ascii = static_cast<unsigned char>(source_[bytes_]) < 0x80;
      bytes_ += is_ascii ? 1 : character_length(source_.substr(bytes_));
    }
    return source_.substr(bytes_);
  }

 private:
  std::string_view source_;
  std::string text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  size_t characters_ = 0;
  size_t bytes_ = 0;
};

class TreeBuilder {
 public:
  TreeBuilder(Document& document, std::string_view text) : document_(document), events_(text) {}

  void read_first_document() {
    while (true) {
      const yaml_event_t& event = events_.next();
      rest_ = events_.from(event.start_mark.index);
      switch (event.type) {
        case YAML_ALIAS_EVENT: add_alias(yaml_text(event.data.alias.anchor)); break;
        case YAML_SCALAR_EVENT: add_scalar(event); break;
        case YAML_SEQUENCE_START_EVENT:
          open(Kind::kList, event.data.sequence_start.anchor,
               event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
          break;
        case YAML_MAPPING_START_EVENT:
          open(Kind::kMap, event.data.mapping_start.anchor,
               event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
          break;
        case YAML_SEQUENCE_END_EVENT:
          open_.back()->index_if_long();
          open_.pop_back();
          break;
        case YAML_MAPPING_END_EVENT: close_map(); break;
        case YAML_DOCUMENT_END_EVENT:
        case YAML_STREAM_END_EVENT: return;
        default: break;
      }
    }
  }

 private:
  void add_alias(std::string_view name) {
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) throw BrokenYaml{"the alias has no anchor", rest_.substr(0, 1)};
    attach(*anchor->second);
  }

  void add_scalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool is_plain = scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar.tag == nullptr;
    if (is_plain && (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL")) {
      add(Kind::kNull, scalar.anchor);
      return;
    }
    DataNode& node = add(Kind::kText, scalar.anchor);
    const std::string_view written =
        rest_.substr(0, rest_.size() - events_.from(event.end_mark.index).size());
    node.text = text;
    if (is_plain) resolve_plain(node);
    node.exact = written == text || written.starts_with('"') || written.starts_with('\'');
    node.source = node.exact ? written : rest_.substr(0, rest_.substr(0, 200).find_first_of("\r\n"));
  }

  void close_map() {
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
    map.index_if_long();
  }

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

  DataNode& add(Kind kind, const yaml_char_t* anchor) {
    DataNode& node = document_.nodes.emplace_back(DataNode{kind});
    node.source = rest_.substr(0, 1);
    node.shared = anchor != nullptr || (!open_.empty() && open_.back()->shared);
    if (anchor != nullptr) anchors_[std::string(yaml_text(anchor))] = &node;
    attach(node);
    return node;
  }

  void open(Kind kind, const yaml_char_t* anchor, bool is_flow) {
    if (open_.size() == limits::kNesting) throw LimitExceeded("the YAML is nested past its limit");
    DataNode& node = add(kind, anchor);
    node.flow = is_flow;
    open_.push_back(&node);
  }

  Document& document_;
  YamlEvents events_;
  std::string_view rest_;  // The text from the latest event on.
  std::vector<DataNode*> open_;
  std::map<std::string, const DataNode*, std::less<>> anchors_;
  size_t values_ = 0;
};

}  // namespace

std::shared_ptr<const Document> parse_yaml(SourcePtr file, std::optional<std::string_view> part) {
  const auto document = std::make_shared<Document>(Document{std::move(file)});
  try {
    TreeBuilder(*document, part.value_or(document->file->text())).read_first_document();
  } catch (const BrokenYaml& fault) {
    document->problem = {"the YAML is broken: " + fault.message, fault.at, true};
  } catch (const LimitExceeded& limit) {
    document->problem = {limit.what()};
  }
  if (document->problem) document->top = nullptr;
  return document;
}

}  // namespace prunelint
