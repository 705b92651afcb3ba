#include "catalog/zones.h"

#include <absl/time/internal/cctz/include/cctz/zone_info_source.h>
#include <absl/time/time.h>
#include <tzdata.h>
#include <algorithm>
#include <functional>
#include <map>

namespace prunelint {
namespace {

namespace cctz = absl::time_internal::cctz;

class EmbeddedZone final : public cctz::ZoneInfoSource {
 public:
  explicit EmbeddedZone(std::string_view bytes) : rest_(bytes) {}

  size_t Read(void* into, size_t size) override {
    size = rest_.copy(static_cast<char*>(into), size);
    rest_.remove_prefix(size);
    return size;
  }

  int Skip(size_t size) override {
    rest_.remove_prefix(std::min(size, rest_.size()));
    return 0;
  }

 private:
  std::string_view rest_;
};

// The machine's own files are never asked, so that a result is the same everywhere.
std::unique_ptr<cctz::ZoneInfoSource> open_zone(
    const std::string& name,
    const std::function<std::unique_ptr<cctz::ZoneInfoSource>(const std::string&)>& /*fallback*/) {
  const auto* file = std::ranges::find(tzdata::kFiles, name, &tzdata::File::name);
  return file == std::end(tzdata::kFiles) ? nullptr : std::make_unique<EmbeddedZone>(file->bytes);
}

// The library has a hook for programs that bring their own database. Not every linker can override its
// definition.
bool load_zone(std::string_view name, absl::TimeZone& zone) {
  [[maybe_unused]] static const auto kHook = absl::time_internal::cctz_extension::zone_info_source_factory =
      open_zone;
  return absl::LoadTimeZone(std::string(name), &zone);
}

}  // namespace

struct Zone::Rules {
  absl::TimeZone zone;
};

const Zone* Zone::named(std::string_view name) {
  thread_local std::map<std::string, Zone, std::less<>> known;
  if (const auto found = known.find(name); found != known.end()) return &found->second;
  Rules rules;
  if (const std::optional<Micros> offset = parse_utc_offset(name)) {
    rules.zone = absl::FixedTimeZone(static_cast<int>(*offset / kSecond));
  } else if (std::ranges::count(tzdata::kFiles, name, &tzdata::File::name) == 0 ||
             !load_zone(name, rules.zone)) {
    return nullptr;
  }
  Zone& zone = known[std::string(name)];
  zone.rules_ = std::make_shared<const Rules>(rules);
  return &zone;
}

Micros Zone::to_local(Micros instant) const {
  return instant + (rules_->zone.At(absl::FromUnixMicros(instant)).offset * kSecond);
}

Micros Zone::from_local(Micros time) const {
  const Micros whole = floor_to(time, TimeUnit::kSecond);
  return absl::ToUnixMicros(rules_->zone.At(absl::CivilSecond(1970) + (whole / kSecond)).pre) +
         (time - whole);
}

std::vector<Micros> Zone::changes_in(int year) const {
  std::vector<Micros> changes;
  absl::TimeZone::CivilTransition change;
  for (absl::Time time = absl::FromCivil(absl::CivilYear(year), rules_->zone);
       rules_->zone.NextTransition(time, &change) && change.to.year() == year;) {
    time = rules_->zone.At(change.to).trans;
    changes.push_back(absl::ToUnixMicros(time));
  }
  return changes;
}

}  // namespace prunelint
