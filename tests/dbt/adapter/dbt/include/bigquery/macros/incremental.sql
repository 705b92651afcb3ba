{# Stand-ins for the part of the real adapter that calls prunelint's macros, or that they call. #}

{% macro bigquery_table_options(config, node, temporary) %}{% endmacro %}

{% macro bq_generate_incremental_merge_build_sql(batch, target, sql, key, partition_by, columns, is_staged, predicates) %}
  {% set rows = 'select * from ' ~ batch if is_staged else sql %}
  {{ return(get_merge_sql(target, '(' ~ rows ~ '\n)', key, columns, predicates)) }}
{% endmacro %}

{# DuckDB takes one change in each statement. #}
{% macro bigquery__alter_relation_add_remove_columns(table, added, removed) %}
  {% for column in added or [] %}
    {% do run_query('alter table ' ~ table ~ ' add column ' ~ column.name ~ ' ' ~ column.data_type) %}
  {% endfor %}
  {% for column in removed or [] %}{% do run_query('alter table ' ~ table ~ ' drop column ' ~ column.name) %}{% endfor %}
{% endmacro %}

{% materialization incremental, adapter='bigquery' %}
  {% set batch = make_temp_relation(this) %}
  {% set is_staged = config.get('on_schema_change') != 'ignore' %}
  {% if not load_relation(this) %}
    {% set job = 'create table ' ~ this ~ ' as ' ~ sql %}
  {% else %}
    {% if is_staged %}{% do run_query('create or replace table ' ~ batch ~ ' as ' ~ sql) %}{% endif %}
    {% set columns = process_schema_changes(config.get('on_schema_change'), batch, this) %}
    {% set job = bq_generate_incremental_merge_build_sql(
        batch, this, sql, config.get('unique_key'), adapter.parse_partition_by(config.get('partition_by')),
        columns or adapter.get_columns_in_relation(this), is_staged, config.get('incremental_predicates')) %}
  {% endif %}
  {% call statement('main') %}{{ job }}{% endcall %}
  {% do run_query('drop table if exists ' ~ batch) if is_staged %}
  {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}
