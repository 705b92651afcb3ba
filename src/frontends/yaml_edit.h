// Additions to a YAML file that keep its layout. Each is empty where the file's form does not allow it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/document.h"
#include "edits/speller.h"
#include "text/derived_text.h"

namespace prunelint {

// In double quotes, with each var as a Jinja expression.
std::string yaml_string(const DerivedText& text);

Edits append_item(const DataNode& list, std::string_view file, const DerivedText& item);
Edits add_entry(const DataNode& map, std::string_view file, const std::string& key,
                const std::vector<DerivedText>& items, bool as_list = true);

// Whether the map has this value from a `<<` key.
bool is_merged_in(const DataNode& map, const DataNode* value);

}  // namespace prunelint
