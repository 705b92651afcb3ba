#include "frontends/dataform/sqlx.h"

#include <algorithm>
#include <utility>

#include "frontends/dataform/js_text.h"
#include "frontends/jinja/spelling.h"
#include "text/format.h"

namespace prunelint::dataform {
namespace {

using PartKind = Sqlx::Part::Kind;

constexpr auto kOpeners =
    std::to_array<std::pair<std::string_view, Section>>({{"incremental_where {", Section::kWhere},
                                                         {"pre_operations {", Section::kPreOperations},
                                                         {"post_operations {", Section::kPostOperations}});

class Cutter {
 public:
  explicit Cutter(std::string_view text) : rest_(text), text_start_(text.data()) {}

  Sqlx run() {
    while (!rest_.empty() && !sqlx_.problem) {
      if (rest_.starts_with("${")) {
        add(PartKind::kPlaceholder, take_script(1));
      } else if (!quote_.empty()) {
        step_in_string();
      } else if (section_ != Section::kQuery || !open_block()) {
        step();
      }
    }
    if (section_ != Section::kQuery && !sqlx_.problem)
      sqlx_.problem = {"this block is never closed", opener_, true};
    end_text();
    return std::move(sqlx_);
  }

 private:
  std::vector<Sqlx::Part>& parts() { return sqlx_.sections[static_cast<size_t>(section_)]; }

  void end_text() {
    if (text_start_ != rest_.data()) parts().push_back({PartKind::kText, {text_start_, rest_.data()}});
  }

  // Consumes `length` bytes that are not SQL.
  std::string_view take(size_t length) {
    end_text();
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    text_start_ = rest_.data();
    return taken;
  }

  void add(PartKind kind, std::string_view source) { parts().push_back({kind, source}); }

  // Consumes a braced script, together with the `brace` bytes that stand before it.
  std::string_view take_script(size_t brace) {
    const std::string_view script = bracketed(rest_.substr(brace));
    if (script.empty()) sqlx_.problem = {"this JavaScript is never closed", rest_.substr(0, brace + 1), true};
    return take(brace + std::max<size_t>(script.size(), 1));
  }

  bool open_block() {
    if (rest_.starts_with("config {")) {
      sqlx_.config = take_script(7).substr(7);
      return true;
    }
    if (rest_.starts_with("js {")) {
      const std::string_view script = take_script(3).substr(4);
      sqlx_.scripts.push_back(script.substr(0, script.size() - 1));
      return true;
    }
    if (rest_.starts_with("config") && trim(rest_.substr(6, 20)).starts_with('{'))
      sqlx_.misspelt_config = rest_.substr(0, rest_.find('{') + 1);
    const auto* opener =
        std::ranges::find_if(kOpeners, [this](const auto& each) { return rest_.starts_with(each.first); });
    if (opener == kOpeners.end()) return false;
    opener_ = take(opener->first.size());
    section_ = opener->second;
    parts().clear();
    return true;
  }

  void step_in_string() {
    const bool closes = rest_.starts_with(quote_);
    const bool escapes = rest_.starts_with("\\\\") || (quote_.size() == 1 && rest_.starts_with('\\') &&
                                                       rest_.substr(1).starts_with(quote_));
    rest_.remove_prefix(closes ? std::exchange(quote_, {}).size() : (escapes ? 2 : 1));
  }

  void step() {
    if (rest_.starts_with("--")) {
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      if (trim(line) == "---") {
        add(PartKind::kSeparator, take(3));
      } else {
        rest_.remove_prefix(line.size());
      }
    } else if (rest_.starts_with("/*")) {
      rest_.remove_prefix(std::min(rest_.find("*/", 2), rest_.size() - 2) + 2);
    } else if (rest_[0] == '}' && section_ != Section::kQuery) {
      sqlx_.blocks[static_cast<size_t>(section_)] = spanning(opener_, take(1));
      section_ = Section::kQuery;
    } else {
      if (rest_[0] == '\'' || rest_[0] == '"')
        quote_ = rest_.substr(0, rest_.starts_with(std::string(3, rest_[0])) ? 3 : 1);
      rest_.remove_prefix(std::max<size_t>(quote_.size(), 1));
    }
  }

  Sqlx sqlx_;
  std::string_view rest_;
  const char* text_start_;
  Section section_ = Section::kQuery;
  std::string_view opener_;
  std::string_view quote_;
};

}  // namespace

Sqlx parse_sqlx(std::string_view text) { return Cutter(text).run(); }

DerivedText sqlx_script(const Sqlx& sqlx, std::string_view name) {
  DerivedText script(formatted("defineSqlx({{name: {}, type: 'operations', ...", jinja::string_literal(name)),
                     sqlx.config);
  const auto add = [&script](std::string_view code) { script.substitute(code, {}); };
  if (sqlx.config.empty()) add("{}");
  script.copy(sqlx.config);
  add("},\n(ctx, $section) => { const {self, ref, resolve, name, when, incremental, schema, database} = ctx; "
      "{\n");
  for (const std::string_view block : sqlx.scripts) {
    script.copy(block);
    add("\n");
  }
  for (size_t section = 0; section < kSectionNames.size(); ++section) {
    add(formatted(";if ($section === '{}') return [\n", kSectionNames[section]));
    for (const Sqlx::Part& part : sqlx.sections[section]) {
      if (part.kind != PartKind::kPlaceholder) continue;
      script.substitute("`", part.source);
      script.copy(part.source);
      script.substitute("`,\n", part.source);
    }
    add("];\n");
  }
  add("}});");
  return script;
}

}  // namespace prunelint::dataform
