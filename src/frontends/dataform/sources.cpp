#include "frontends/dataform/sources.h"

#include <algorithm>
#include <array>

#include "data/json.h"
#include "frontends/jinja/spelling.h"
#include "text/unicode.h"

namespace prunelint::dataform {
namespace {

bool is_module(std::string_view path) {
  const auto ends_so = [path](std::string_view ending) { return path.ends_with(ending); };
  return is_yaml(path) ||
         std::ranges::any_of(std::array{".js", ".cjs", ".json", ".sqlx", ".sql", ".md"}, ends_so);
}

// Hidden paths hold credentials and git's files. The exception is `.pnpm`, where pnpm keeps packages.
bool has_hidden_part(std::string_view path) {
  for (size_t at = path.find("/."); at != std::string_view::npos; at = path.find("/.", at + 1)) {
    if (!path.substr(0, at).ends_with("/node_modules") || !path.substr(at).starts_with("/.pnpm/"))
      return true;
  }
  return false;
}

DerivedText module_of(const Source& source) {
  const std::string_view path = source.relative;
  const std::string_view text = source.file->text();
  DerivedText code("(function (module, exports, require, __filename, __dirname) {\n");
  if (source.sqlx) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    code.copy_from(sqlx_script(*source.sqlx, name.substr(0, name.rfind('.'))));
  } else if (source.yaml) {
    code.substitute("exports.asJson = " + json_text(source.yaml->root()), {});
  } else if (path.ends_with(".sql") || path.ends_with(".md")) {
    code.substitute("exports.query = exports.contents = " + jinja::string_literal(text), {});
  } else {
    code.substitute(path.ends_with(".json") ? "module.exports =\n" : (text.starts_with("#!") ? "//" : ""),
                    {});
    code.copy(text);
  }
  code.substitute("\n})", {});
  // The engine refuses a script with a byte of Latin-1, even in a comment.
  const std::string valid = valid_utf8(code.text());
  return valid == code.text() ? std::move(code) : DerivedText(valid, text.substr(0, 0));
}

// The character at a line and column of a module, as a view into its file. Null if it is not from the file.
std::string_view origin_at(const DerivedText& code, int64_t line, int64_t column) {
  std::string_view rest = code.text();
  for (; line > 1 && !rest.empty(); --line)
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  for (; column > 1 && rest.size() > 1 && rest[0] != '\n'; --column)
    rest.remove_prefix(character_length(rest));
  return rest.empty() ? std::string_view() : code.origins_of(rest.substr(0, 1)).first;
}

bool has_same_content(const Source& a, const Source& b) {
  return a.is_there == b.is_there && a.refusal == b.refusal && a.file->text() == b.file->text() &&
         a.file->encode("\n") == b.file->encode("\n");
}

}  // namespace

void Sources::read(Source& source) const {
  const std::string path = root + source.relative;
  source.file = std::make_shared<SourceFile>(path, "");
  const bool is_plain = is_module(path) && path.find('\0') == std::string::npos;
  const std::string real = is_plain ? files.real_path(path) : "";
  if (real.empty()) return;
  if (!real.starts_with(real_root_ + "/") ||
      has_hidden_part(std::string_view(real).substr(real_root_.size()))) {
    source.refusal = source.relative + " is hidden, or leads out of the project";
    return;
  }
  try {
    source.file = files.source(path);
    source.is_there = true;
  } catch (const FileError& error) {
    // A folder may be named like a script, as packages often are.
    if (!files.is_folder(path)) source.refusal = source.relative + ": " + error.cause;
  }
}

const Source& Sources::at(const std::string& relative) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = sources_.find(relative); known != sources_.end()) return *known->second;
  const auto source = std::make_shared<Source>();
  source->relative = relative;
  read(*source);
  if (earlier_ != nullptr) {
    const auto old = earlier_->find(relative);
    if (old != earlier_->end() && has_same_content(*source, *old->second))
      return *sources_.insert(*old).first->second;
  }
  if (source->is_there && relative.ends_with(".sqlx")) source->sqlx = parse_sqlx(source->file->text());
  if (source->is_there && is_yaml(relative)) source->yaml = parse_yaml(source->file);
  return *sources_.emplace(relative, source).first->second;
}

SourceTable Sources::read_so_far() const {
  const std::scoped_lock lock(mutex_);
  return sources_;
}

std::vector<const Source*> Sources::modules() const {
  const std::scoped_lock lock(mutex_);
  std::vector<const Source*> loaded;
  for (const auto& [relative, source] : sources_) {
    if (source->module.peek() != nullptr) loaded.push_back(source.get());
  }
  return loaded;
}

std::optional<std::string> Sources::module_code(const std::string& relative) const {
  const Source& source = at(relative);
  if (!source.refusal.empty()) throw InputError(source.refusal);
  if (!source.is_there) return std::nullopt;
  if (source.yaml && source.yaml->problem) throw InputError(relative + ": " + source.yaml->problem->message);
  return std::string(source.module.get([&source] { return module_of(source); }).text());
}

Sources::Place Sources::innermost(std::string_view stack) const {
  // Each line is `at name (path:line:column)` or `at path:line:column`.
  while (!stack.empty()) {
    std::string_view frame = stack.substr(0, stack.find('\n'));
    stack.remove_prefix(std::min(frame.size() + 1, stack.size()));
    const bool has_name = frame.ends_with(')');
    frame = has_name ? frame.substr(0, frame.size() - 1).substr(frame.find('(') + 1)
                     : frame.substr(std::min(frame.find("at ") + 3, frame.size()));
    const size_t column = frame.rfind(':');
    const size_t line = frame.substr(0, column).rfind(':');
    if (line == std::string_view::npos || frame.find("node_modules/") != std::string_view::npos) continue;
    const Source& source = at(std::string(frame.substr(0, line)));
    const DerivedText* code = source.module.peek();
    if (code == nullptr) continue;
    return {&source, origin_at(*code, parse_integer(frame.substr(line + 1, column - line - 1)).value_or(1),
                               parse_integer(frame.substr(column + 1)).value_or(1))};
  }
  return {};
}

}  // namespace prunelint::dataform
