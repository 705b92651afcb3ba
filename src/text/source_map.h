#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "text/derived_text.h"
#include "text/source_file.h"

namespace prunelint {

// Finds the place in the user's files for a view into one of them, or into text derived from them.
class SourceMap {
 public:
  explicit SourceMap(SourcePtr file) : files_{std::move(file)} {}

  // Returns the file being checked. Other files, such as YAML with its config, may contribute text.
  const SourcePtr& file() const { return files_.front(); }
  void add_file(const SourcePtr& file);

  // Keeps the text alive for as long as the map.
  const DerivedText& adopt(DerivedText text);

  std::optional<Location> locate(std::string_view part) const;
  // Works like `locate`, but only where the file holds these exact characters and they are safe to edit.
  std::optional<Location> locate_for_edit(std::string_view part) const;
  // The text of the file that gave `part`, with the template tags in it. The fix check has to confirm an edit
  // there, since the text may be quoted or used twice.
  std::optional<std::string_view> written(std::string_view part) const;
  // Whether the text appears unchanged in a file, possibly inside quotes.
  bool is_copied(std::string_view part) const;

 private:
  std::optional<Location> trace(std::string_view part, DerivedText::Tie& tie) const;

  std::vector<SourcePtr> files_;
  std::deque<DerivedText> derived_;
  std::map<const char*, const DerivedText*> by_address_;
};

}  // namespace prunelint
