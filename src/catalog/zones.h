// Time zones, from the tz database that is built into the program.
#pragma once

#include <memory>
#include <vector>

#include "catalog/calendar.h"

namespace prunelint {

class Zone {
 public:
  // Takes a name such as `Asia/Tokyo` or an offset such as `+09`, and gives null for anything else.
  static const Zone* named(std::string_view name);

  Micros to_local(Micros instant) const;
  // As in BigQuery, a time that is skipped or repeated has the offset from before the change.
  Micros from_local(Micros time) const;
  // The instants in that year at which its clocks change.
  std::vector<Micros> changes_in(int year) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace prunelint
