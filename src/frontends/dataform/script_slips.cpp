#include "frontends/dataform/script_slips.h"

#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint::dataform {
namespace {

constexpr std::string_view kIncrementalTest = "incremental";

// Running the code cannot show that a function was tested by `? :`, `&&`, `!` or `if`, so its text is read.
class UncalledSearch {
 public:
  // In SQLX the context's functions also go by their bare names.
  explicit UncalledSearch(bool has_bare_names) : has_bare_names_(has_bare_names) {}

  // `callee` stands before the brackets that hold the code.
  void read(std::string_view code, std::string_view callee = {}) {
    if (code.find(kIncrementalTest) == std::string_view::npos) return;
    const std::vector<std::string_view> tokens = js_tokens(code);
    // An index before the start wraps around, and is past the end too.
    const auto at = [&tokens](size_t index) {
      return index < tokens.size() ? tokens[index] : std::string_view();
    };
    for (size_t i = 0; i < tokens.size(); ++i) {
      read_inside(tokens[i], at(i - 1));
      if (tokens[i] != kIncrementalTest || at(i + 1).starts_with('(')) continue;
      const bool is_bare = at(i - 1) != ".";
      if (is_bare ? !has_bare_names_ : at(i - 2) != "ctx") continue;
      const size_t start = is_bare ? i : i - 2;
      const bool is_condition =
          start == 0 && (callee == "if" || callee == "when") && (at(i + 1).empty() || at(i + 1) == ",");
      if (is_condition || at(start - 1) == "!" || at(i + 1) == "&" ||
          (at(i + 1) == "?" && at(i + 2) != ".")) {
        if (found_.empty()) found_ = tokens[i];
      } else if (is_bare) {
        may_be_rebound_ = true;  // as in `const incremental = ctx.incremental()`
      }
    }
  }

  std::string_view found() const { return may_be_rebound_ ? std::string_view() : found_; }

 private:
  void read_inside(std::string_view token, std::string_view before) {
    const auto read_group = [this](std::string_view text, std::string_view callee) {
      const std::string_view group = bracketed(text);
      if (!group.empty()) read(group.substr(1, group.size() - 2), callee);
      return group.empty() ? text.size() : group.size();
    };
    if (token.find_first_of("([{") == 0) read_group(token, before);
    for (size_t at = token.starts_with('`') ? token.find("${") : std::string_view::npos;
         at != std::string_view::npos;)
      at = token.find("${", at + read_group(token.substr(at + 1), {}));
  }

  bool has_bare_names_;
  std::string_view found_;
  bool may_be_rebound_ = false;
};

std::string_view uncalled_test_in(const Build& build) {
  const std::optional<Sqlx>& sqlx = build.action.source->sqlx;
  UncalledSearch search(sqlx.has_value());
  if (!sqlx) {
    if (build.action.call.data() != nullptr) search.read(build.config.extent());
    return search.found();
  }
  for (const std::string_view script : sqlx->scripts) search.read(script);
  for (const std::vector<Sqlx::Part>& section : sqlx->sections) {
    for (const Sqlx::Part& part : section) {
      if (part.kind == Sqlx::Part::Kind::kPlaceholder) search.read(part.source);
    }
  }
  return search.found();
}

// The origin of the first value that differs under the two clocks. One in the outermost select list, as in
// `select '${new Date().toISOString()}' as compiled_at`, picks no rows.
std::optional<std::string_view> clock_value_in(const DerivedText& sql) {
  if (!sql.has_settings()) return std::nullopt;
  std::vector<const DerivedText::Piece*> holes;
  for (const DerivedText::Piece& piece : sql.pieces()) {
    if (piece.setting && piece.setting->reads_clock) holes.push_back(&piece);
  }
  size_t depth = 0;
  bool is_listed = false;
  auto hole = holes.begin();
  for (const std::string_view token :
       holes.empty() ? std::vector<std::string_view>() : all_tokens_of(sql.text())) {
    if (token == "(") ++depth;
    if (token == ")" && depth > 0) --depth;
    if (depth == 0 && (same_name(token, "select") || same_name(token, "from") || token == ";"))
      is_listed = same_name(token, "select");
    for (; hole != holes.end() && (*hole)->offset < span_in(token, sql.text()).end; ++hole) {
      if (!is_listed && lies_within(sql.text_of(**hole), token)) return (*hole)->origin;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<ConfigFault> script_slips(const Build& build) {
  std::vector<ConfigFault> faults;
  const std::string_view test = uncalled_test_in(build);
  // `when` notices by itself, also in an include.
  if (!test.empty() || (*build.action.config)["testsFunction"].truth)
    faults.push_back({ConfigFault::Kind::kUncalledTest, test.empty() ? build.config.anchor() : test,
                      std::string(kIncrementalTest)});
  if (const std::string_view use =
          build.action.kind == Action::Kind::kIncremental && build.action.follows_schema_changes()
              ? variable_read_by(build.body.text.text(), build.pre_operations.text())
              : "";
      !use.empty())
    faults.push_back({ConfigFault::Kind::kVariableUnderSchemaChange, build.body.text.origins_of(use).first,
                      std::string(use)});
  for (const DerivedText* sql : {&build.pre_operations, &build.body.text, &build.filter}) {
    if (const std::optional<std::string_view> origin = clock_value_in(*sql)) {
      faults.push_back({ConfigFault::Kind::kCompileTimeClock, *origin});
      break;
    }
  }
  return faults;
}

}  // namespace prunelint::dataform
