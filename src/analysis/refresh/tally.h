// Gathers what speaks against one scenario. The worst of it counts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/load.h"
#include "analysis/facts/scenarios.h"

namespace prunelint::refresh {

class Tally {
 public:
  void differs(std::string reason) { note(Likeness::kDiffers, std::move(reason)); }
  void unknown(std::string reason) { note(Likeness::kUnknown, std::move(reason)); }
  void needs(Condition condition);
  void needs(Condition::Kind kind, std::string words) { needs({kind, std::move(words)}); }
  // Takes over all that speaks against another scenario. `reason` stands for its reason, if it differs.
  void include(const Tally& other, std::string_view reason);

  // `outcome` says what happens if nothing goes wrong, as in "a retry is safe".
  ScenarioVerdict verdict(std::string_view outcome) const;

 private:
  void note(Likeness likeness, std::string reason);

  Likeness likeness_ = Likeness::kSame;
  std::string reason_;
  std::vector<Condition> conditions_;
  size_t own_conditions_ = SIZE_MAX;  // The rest are those of the next run.
};

// A load with the times between its runs that a verdict has to hold for.
struct Series {
  const Load& load;
  std::vector<Micros> periods;
  bool is_scheduled = false;
};

Tally next_run(const Series& series);
Tally retry(const Series& series);
Tally missed_run(const Series& series);
Tally late_row(const Series& series);
Tally changed_row(const Series& series);
Tally deleted_row(const Series& series);

// Words that several scenarios share.
Condition agreement_of(const TimeColumn& one, const TimeColumn& other);
std::string name_of(const LoadInput& input);
// "one `customer_id`", "one partition"
std::string group_of(const Split& split);

}  // namespace prunelint::refresh
