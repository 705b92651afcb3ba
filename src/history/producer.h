// Which tool started a job, and for which model.
#pragma once

#include <string>
#include <string_view>

#include "history/job.h"

namespace prunelint::history {

inline constexpr std::string_view kOtherProducer = "other";

struct Producer {
  std::string_view tool = kOtherProducer;
  std::string model;  // a dbt model, a Dataform action or an Airflow task; empty if none is named

  auto operator<=>(const Producer&) const = default;
};

Producer producer_of(const Job& job);

}  // namespace prunelint::history
