{% macro days_back() -%}
  date_sub(current_date(), interval {{ var('lookback_days') }} day)
{%- endmacro %}
