// One record of an export, and its values however the exporting tool has spelled them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/calendar.h"
#include "data/json.h"
#include "data/records.h"

namespace prunelint::history {

// The methods throw InputError, naming the record's line. A NULL reads as a missing member.
class Row {
 public:
  Row(const RecordReader& reader, const Record& record, const JsonFilter& filter = {});

  const DataNode& root() const { return documents_.front()->root(); }
  const DataNode& operator[](std::string_view key) const { return root()[key]; }

  // Returns a list or a map, parsing it first if CSV holds it as JSON in a string.
  const DataNode& nested(const DataNode& node);
  const DataNode& nested(const DataNode&& node) = delete;
  std::optional<int64_t> count(const DataNode& node) const;
  std::optional<Micros> time(const DataNode& node) const;

  [[noreturn]] void refuse(std::string_view cause) const;
  void warn(std::string_view cause);

  std::vector<std::string> warnings;

 private:
  const std::string& path_;
  size_t line_;
  JsonFilter filter_;
  std::vector<std::shared_ptr<const Document>> documents_;
};

const DataNode& either(const DataNode& first, const DataNode& second);
const DataNode& either(const DataNode&& first, const DataNode& second) = delete;
const DataNode& either(const DataNode& first, const DataNode&& second) = delete;
// Joins the parts that are present with dots.
std::string dotted(const DataNode& project, const DataNode& dataset, const DataNode& table);

}  // namespace prunelint::history
