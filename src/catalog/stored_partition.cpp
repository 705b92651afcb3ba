#include "catalog/stored_partition.h"

#include <algorithm>
#include <array>

#include "text/ascii.h"

namespace prunelint {

std::optional<Period> period_of(std::string_view id) {
  constexpr std::array kGrainsByLength = {TimeUnit::kYear, TimeUnit::kMonth, TimeUnit::kDay, TimeUnit::kHour};
  if (id.size() < 4 || id.size() > 10 || id.size() % 2 != 0 || !std::ranges::all_of(id, is_digit))
    return std::nullopt;
  const auto field = [id](size_t at, int64_t missing) {
    return at < id.size() ? parse_integer(id.substr(at, at == 0 ? 4 : 2)).value_or(0) : missing;
  };
  const std::optional<Micros> date = civil_time(field(0, 0), field(4, 1), field(6, 1));
  if (!date || field(8, 0) > 23) return std::nullopt;
  return Period{*date + (field(8, 0) * kHour), kGrainsByLength.at((id.size() - 4) / 2)};
}

}  // namespace prunelint
