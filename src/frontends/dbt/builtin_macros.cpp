#include "frontends/dbt/macros.h"

namespace prunelint::dbt {
namespace {

// Each has the prefix that dispatch looks for last, so that a project can override it.
constexpr std::string_view kBuiltins = R"jinja(
{% macro default__dateadd(datepart, interval, from_date_or_timestamp) -%}
  datetime_add(cast({{ from_date_or_timestamp }} as datetime), interval {{ interval }} {{ datepart }})
{%- endmacro %}
{% macro default__datediff(first_date, second_date, datepart) -%}
  datetime_diff(cast({{ second_date }} as datetime), cast({{ first_date }} as datetime), {{ datepart }})
{%- endmacro %}
{% macro default__date_trunc(datepart, date) -%}
  timestamp_trunc(cast({{ date }} as timestamp), {{ datepart }})
{%- endmacro %}
{% macro default__last_day(date, datepart) -%}
  {% set following = dbt.dateadd(datepart, 1, dbt.date_trunc(datepart, date)) -%}
  cast({{ dbt.dateadd('day', -1, following) }} as date)
{%- endmacro %}
{% macro default__date(year, month, day) %}date({{ year }}, {{ month }}, {{ day }}){% endmacro %}
{% macro default__current_timestamp() %}current_timestamp(){% endmacro %}
{% macro default__current_timestamp_backcompat() %}current_timestamp{% endmacro %}
{% macro default__current_timestamp_in_utc_backcompat() %}current_timestamp{% endmacro %}
{% macro default__cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}
{% macro default__safe_cast(field, type) %}safe_cast({{ field }} as {{ type }}){% endmacro %}
{% macro default__concat(fields) %}{{ fields | join(' || ') }}{% endmacro %}
{% macro default__hash(field) %}to_hex(md5(cast({{ field }} as string))){% endmacro %}
{% macro default__string_literal(value) %}'{{ value }}'{% endmacro %}
{% macro default__any_value(expression) %}any_value({{ expression }}){% endmacro %}
{% macro default__bool_or(expression) %}logical_or({{ expression }}){% endmacro %}
{% macro default__listagg(measure, delimiter_text="','", order_by_clause='', limit_num=none) -%}
  string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }})
{%- endmacro %}
{% macro default__except() %}except distinct{% endmacro %}
{% macro default__intersect() %}intersect distinct{% endmacro %}
{% macro default__type_string() %}string{% endmacro %}
{% macro default__type_timestamp() %}timestamp{% endmacro %}
{% macro default__type_float() %}float64{% endmacro %}
{% macro default__type_numeric() %}numeric{% endmacro %}
{% macro default__type_int() %}int64{% endmacro %}
{% macro default__type_bigint() %}int64{% endmacro %}
{% macro default__type_boolean() %}bool{% endmacro %}
{% macro default__generate_schema_name(custom_schema_name, node) -%}
  {{ target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name }}
{%- endmacro %}
{% macro default__generate_schema_name_for_env(custom_schema_name, node) -%}
  {{ custom_schema_name | trim if custom_schema_name and target.name == 'prod' else target.schema }}
{%- endmacro %}
{% macro default__set_sql_header(config) %}{% do config.set('sql_header', caller()) %}{% endmacro %}
)jinja";

// For a project whose packages are not installed. Each reads what its documentation says that it does. While
// dbt parses, the queries give their default.
constexpr std::string_view kUtils = R"jinja(
{% macro group_by(n) %}group by {{ range(1, n + 1) | join(', ') }}{% endmacro %}
{% macro get_column_values(table, column, order_by='count(*) desc', max_records=none, default=none, where=none) -%}
  {{ return(run_query('select ' ~ column ~ ' from ' ~ table ~ ' ' ~ (where or '')).columns[0].values() if execute else default or []) }}
{%- endmacro %}
{% macro deduplicate(relation, partition_by, order_by) -%}
  select * from {{ relation }} qualify row_number() over (partition by {{ partition_by }} order by {{ order_by }}) = 1
{%- endmacro %}
{% macro generate_surrogate_key(field_list) -%}
  to_hex(md5(concat({% for field in field_list -%}
    {{ ", '-', " if not loop.first }}coalesce(cast({{ field }} as string), '_null_')
  {%- endfor %})))
{%- endmacro %}
{% macro surrogate_key(field_list) -%}
  {{ dbt_utils.generate_surrogate_key([field_list] + varargs | list if field_list is string else field_list) }}
{%- endmacro %}
{% macro safe_divide(numerator, denominator) %}({{ numerator }}) / nullif({{ denominator }}, 0){% endmacro %}
{% macro safe_add(field_list) %}coalesce({{ field_list | join(', 0) + coalesce(') }}, 0){% endmacro %}
{% macro safe_subtract(field_list) %}coalesce({{ field_list | join(', 0) - coalesce(') }}, 0){% endmacro %}
{% macro date_spine(datepart, start_date, end_date) -%}
  select datetime_add(cast({{ start_date }} as datetime), interval n {{ datepart }}) as date_{{ datepart }}
  from unnest(generate_array(0, {{ dbt.datediff(start_date, end_date, datepart) }} - 1)) as n
{%- endmacro %}
{% macro generate_series(upper_bound) -%}
  select generated_number from unnest(generate_array(1, {{ upper_bound }})) as generated_number
{%- endmacro %}
{% macro union_relations(relations, column_override=none, include=[], exclude=[], source_column_name='_dbt_source_relation', where=none) -%}
  {% for relation in relations -%}
    {{ 'full union all by name' if not loop.first }}
    (select {% if source_column_name %}'{{ loop.index }}' as {{ source_column_name }}, {% endif %}* from {{ relation }}
    {{ 'where ' ~ where if where }})
  {% endfor -%}
{%- endmacro %}
{% macro get_single_value(query, default=none) %}{{ return(run_query(query)[0][0] if execute else default) }}{% endmacro %}
)jinja";

std::unique_ptr<Macros> macros_in(std::string_view text) {
  auto macros = std::make_unique<Macros>(nullptr, false);
  macros->add(std::make_shared<SourceFile>("dbt", std::string(text)));
  return macros;
}

}  // namespace

const Macros& builtin_macros() {
  static const std::unique_ptr<Macros> kMacros = macros_in(kBuiltins);
  return *kMacros;
}

const Macros& stand_in_utils() {
  static const std::unique_ptr<Macros> kMacros = macros_in(kUtils);
  return *kMacros;
}

}  // namespace prunelint::dbt
