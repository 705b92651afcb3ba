{{ config(
    materialized='incremental',
    unique_key='order_id',
    partition_by={'field': 'order_day'},
) }}
select order_id, order_day, amount from {{ source('raw', 'checkouts') }}
{% if is_incremental() %} where order_day >= current_date() - 3 {% endif %}
