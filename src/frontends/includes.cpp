#include "frontends/includes.h"

#include "syntax/parser.h"
#include "text/errors.h"
#include "text/format.h"

namespace prunelint {

// Jinja's loader is set up in code. It most often starts at the template's folder, or at one above it.
const jinja::Body* Includes::find(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return &known->second.body;
  for (std::string folder = absolute_path(includer_); folder.find('/') != std::string::npos;) {
    folder = parent_of(folder);
    const std::string path = absolute_path(formatted("{}/{}", folder, name));
    if (!files_.exists(path)) continue;
    try {
      const SourcePtr file = files_.source(shown_path(path));
      return &by_name_.emplace(name, Included{file, jinja::parse_template(file->text())}).first->second.body;
    } catch (const FileError&) {
      break;  // The tag stays a placeholder, and its statement is counted as not analysed.
    } catch (const jinja::SyntaxError&) {
      break;
    }
  }
  return nullptr;
}

std::vector<std::string> Includes::fragments() const {
  std::vector<std::string> paths;
  for (const auto& [name, included] : by_name_) {
    if (!ScriptParser(included.file->text()).read_ahead()) paths.push_back(included.file->path());
  }
  return paths;
}

}  // namespace prunelint
