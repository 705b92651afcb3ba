{#
  prunelint's macros for BigQuery, version 1. `prunelint check --fix --unsafe-fixes` wrote this file.
  A model that asks for neither of them runs exactly as before.

  incremental_predicates=['prunelint_batch_bound']
      Stages the model's batch, and lets the MERGE read only the partitions that the batch lies in.
      A key whose partition value changes would be inserted twice, unless `unique_key` holds that column.

  {% call prunelint_constant() %}select max(day) from {{ this }}{% endcall %}
      Runs the query first and writes its value as a literal, by which BigQuery can prune.
      It runs before the model's hooks, and on `dbt compile` too.
#}

{% macro bq_generate_incremental_merge_build_sql(
    tmp_relation, target_relation, sql, unique_key, partition_by, dest_columns, tmp_relation_exists, incremental_predicates
) %}
  {% set predicates = incremental_predicates %}
  {% set source = sql %}
  {% set cleanup = '' %}

  {% if 'prunelint_batch_bound' in (incremental_predicates or []) %}
    {% set predicates = incremental_predicates | reject('eq', 'prunelint_batch_bound') | list %}
    {% if unique_key and partition_by %}
      {% if not tmp_relation_exists %}
        {% do prunelint_stage(tmp_relation, sql) %}
        {% set source = 'select * from ' ~ tmp_relation %}
        {% set cleanup = '\n;\ndrop table if exists ' ~ tmp_relation %}
      {% endif %}
      {% do predicates.append(prunelint_bound(tmp_relation, partition_by, tmp_relation_exists)) %}
    {% endif %}
  {% endif %}

  {{ return(dbt.bq_generate_incremental_merge_build_sql(
      tmp_relation, target_relation, source, unique_key, partition_by, dest_columns, tmp_relation_exists, predicates
  ) ~ cleanup) }}
{% endmacro %}


{# The table has no partitions, so that no partition expiry drops a row. It expires like dbt's own. #}
{% macro prunelint_stage(batch, sql) %}
  {% call statement('prunelint_stage') %}
    {{ config.get('sql_header') or '' }}
    create or replace table {{ batch }} {{ bigquery_table_options(config, model, true) }} as (
      {{ sql }}
    )
  {% endcall %}
{% endmacro %}


{# One BETWEEN for each run of neighbouring partitions. Its ends are values of the batch itself. #}
{% macro prunelint_bound(batch, partition_by, staged_by_dbt) %}
  {% set column = '_PARTITIONTIME' if partition_by.time_ingestion_partitioning else partition_by.field %}
  {% set value = column %}
  {% if partition_by.time_ingestion_partitioning and not staged_by_dbt %}
    {% set value = 'timestamp(' ~ partition_by.field ~ ')' %}
  {% endif %}

  {% set query %}
    select slot, format('%T', min(val)) as first_val, format('%T', max(val)) as last_val
    from (
      select
        {{ value }} as val,
        {% if partition_by.data_type | lower == 'int64' -%}
          div({{ value }}, {{ partition_by.range.interval }})
        {%- else -%}
          datetime_diff(cast({{ value }} as datetime), datetime '1970-01-01', {{ partition_by.granularity }})
        {%- endif %} as slot
      from {{ batch }}
    )
    group by slot
    order by slot
  {% endset %}
  {% set found = run_query(query).rows %}
  {% set slots = found | rejectattr('0', 'none') | list %}

  {# Past 200 runs, the narrowest gaps are closed. #}
  {% set gaps = [] %}
  {% for slot in slots if slot[0] != slots[0][0] %}
    {% do gaps.append(slot[0] - slots[loop.index0][0]) %}
  {% endfor %}
  {% set closed = (gaps | sort)[-200] if gaps | length >= 200 else 1 %}

  {% set runs = [] %}
  {% for slot in slots %}
    {% set joins = not loop.first and slot[0] - loop.previtem[0] <= closed %}
    {% do runs.append((runs.pop()[0] if joins else slot[1], slot[2])) %}
  {% endfor %}

  {% set tests = [] %}
  {% for first, last in runs %}
    {% do tests.append('DBT_INTERNAL_DEST.' ~ column ~ ' between ' ~ first ~ ' and ' ~ last) %}
  {% endfor %}
  {% if not runs or slots | length < found | length %}
    {% do tests.append('DBT_INTERNAL_DEST.' ~ column ~ ' is null') %}
  {% endif %}
  {{ return('(' ~ tests | join(' or ') ~ ')') }}
{% endmacro %}


{# A NULL has no type as a literal, so then the subquery stays. #}
{% macro prunelint_constant() %}
  {% set subquery = '(' ~ caller() ~ '\n)' %}
  {% set literal = 'NULL' %}
  {% if execute and model.resource_type != 'unit_test' %}
    {% set literal = run_query("select format('%T', " ~ subquery ~ ")").rows[0][0] %}
  {% endif %}
  {{ return(subquery if literal == 'NULL' else '(' ~ literal ~ ')') }}
{% endmacro %}
