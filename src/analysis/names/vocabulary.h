#pragma once

#include <string_view>

// What the name of a column or of a template's value says about it. It only ever backs up what the SQL shows.
namespace prunelint {

// The time at which a row was last changed at its origin.
bool names_an_update(std::string_view name);
// That, or the time at which it was loaded.
bool names_a_change(std::string_view name);
bool names_an_instant(std::string_view name);
// A date, an instant, or a part of either.
bool names_a_time(std::string_view name);
// A day or a longer period.
bool names_a_period(std::string_view name);

// A figure over a recent period, such as `orders_7d`.
bool names_a_recent_period(std::string_view name);
// The id of a table's own rows, such as `id`, or `quote_id` in `stg_quotes`.
bool names_the_row(std::string_view name, std::string_view table);
// A mark on the rows that wait for a load, or that have had it, such as `is_processed` or `'pending'`.
bool names_progress(std::string_view name);
bool names_the_run(std::string_view name);
// A project's setting for where its history begins, such as `var('start_date')`.
bool names_the_first_day(std::string_view name);

}  // namespace prunelint
