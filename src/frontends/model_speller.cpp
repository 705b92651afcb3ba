#include "frontends/model_speller.h"

#include "text/format.h"

namespace prunelint {

Spelled ModelSpeller::spell(const Remedy& remedy, const Occasion& occasion) const {
  const bool is_load = occasion.statement.is_models_load;
  if (remedy.as<remedy::StopOverlap>() != nullptr) return advice(std::string(phrases_.stop_overlap));
  if (is_load && remedy.as<remedy::LoadIncrementally>() != nullptr &&
      occasion.statement.kind == StatementKind::kCreate)
    return advice(std::string(phrases_.load_incrementally));
  Spelled fix = spell_in_sql(remedy, occasion);
  if (const auto* lift = remedy.as<remedy::LiftSubquery>();
      lift != nullptr &&
      (!lift->stands_alone || (is_load && occasion.read.role == Role::kTarget && fix.declaration.empty())))
    return fix;
  if (!is_load || occasion.read.role == Role::kSource) return in_own_sql(remedy, occasion, std::move(fix));
  if (!merges_by_key_) return on_other_load(remedy, occasion, std::move(fix));
  if (occasion.conflict != nullptr)
    return remedy.widens_match() ? bound_in_config(remedy, occasion, std::move(fix))
                                 : in_own_sql(remedy, occasion, std::move(fix));
  // Config is fixed before the batch exists.
  if (const auto* batch = remedy.as<remedy::BoundByBatch>()) {
    Remedy by_clock{remedy::AddBound{}, remedy.column_sql};
    by_clock.may_edit = false;
    fix = bound_in_config(by_clock, occasion, spell_in_sql(by_clock, occasion));
    if (!batch->is_equated)
      fix.advice += formatted(
          "; no window on `{}` is known for the source, so a start that is too late could duplicate rows",
          occasion.read.column);
    return fix;
  }
  if (remedy.as<remedy::Repartition>() != nullptr) return advice(std::string(phrases_.repartition));
  if (const auto* lift = remedy.as<remedy::LiftSubquery>()) return lift_in_config(*lift, occasion.read, fix);
  return fix.predicate.empty() ? advice(fix.advice) : bound_in_config(remedy, occasion, std::move(fix));
}

std::string as_written(const SourceMap& map, std::string_view part) {
  const std::optional<Location> place = map.locate(part);
  const std::string_view written = place ? place->file->slice(place->span) : part;
  return on_one_line(written.starts_with(part.substr(0, 1)) && written.ends_with(part.back()) ? written
                                                                                              : part);
}

}  // namespace prunelint
