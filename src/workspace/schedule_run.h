// The part of a run that lies in exports of scheduled queries. They are checked together, since they depend
// on each other.
#pragma once

#include <functional>
#include <vector>

#include "frontends/schedules/units.h"
#include "workspace/discovery.h"
#include "check/checker.h"

namespace prunelint {

class ScheduleRun {
 public:
  using CheckerFor = std::function<Checker(const ResolvedConfig&)>;

  void add(const Input& input, const Files& files, Micros now);
  const Declarations& declared() const { return declared_; }
  Results check(Workers& workers, const CheckerFor& checker_for) const;

 private:
  struct Entry {
    schedules::Script script;
    const ResolvedConfig* project;
  };

  std::vector<Entry> entries_;
  Declarations declared_;
  Results loaded_;
};

}  // namespace prunelint
