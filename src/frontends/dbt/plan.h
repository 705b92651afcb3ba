// Decides which statements dbt sends for a model whose table already exists.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frontends/dbt/layout.h"
#include "text/errors.h"

namespace prunelint::dbt {

struct Plan {
  enum class Shape : uint8_t { kView, kTable, kMerge, kStaticOverwrite, kDynamicOverwrite, kSnapshot };

  Shape shape = Shape::kView;
  std::optional<PartitionBy> partitions;
  bool stages = false;  // the batch goes into a table of its own first
  bool null_safe_key = false;
  bool bounds_by_batch = false;  // The marker among its predicates takes effect.
  // Says why the statement is not dbt's own or cannot be known. If it is set, the target is not judged.
  std::optional<Problem> foreign;
  bool only_merge_is_foreign = false;  // A package writes it, from the same batch and key.
  bool may_be_wrapped = false;         // `dispatch` names a package that is not installed.
  bool custom_materialization = false;

  bool overwrites() const { return shape == Shape::kStaticOverwrite || shape == Shape::kDynamicOverwrite; }
  bool is_incremental() const { return shape == Shape::kMerge || overwrites(); }
  bool copies() const { return overwrites() && partitions && partitions->copies; }
};

Plan plan_for(const Project& project, const Model& model, const Config& config);

}  // namespace prunelint::dbt
