CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64) PARTITION BY click_day;

-- case: a-loop-writes-statements
{% for shop in [1, 2] %}
DELETE mart.clicks WHERE shop_id = {{ shop }};
{% endfor %}
-- expect: unbounded-delete, unbounded-delete

-- case: a-macro-writes-the-bound
{% macro recent(days=3) %}click_day >= CURRENT_DATE() - {{ days }}{% endmacro %}
DELETE mart.clicks WHERE shop_id = 1 AND {{ recent() }};
-- expect: nothing
-- verdict: mart.clicks pruned

-- case: a-fault-on-both-ways
DELETE mart.clicks WHERE {% if params.one %} shop_id = 1 {% else %} shop_id = 2 {% endif %};
-- expect: unbounded-delete

-- case: a-configured-condition-that-drops-the-bound
-- config: templates.vars.is_init = true
DELETE mart.clicks WHERE shop_id = 1 {% if not is_init() %} AND click_day = '{{ ds }}' {% endif %};
-- expect: unbounded-delete

-- case: a-configured-condition-that-keeps-the-bound
-- config: templates.vars.is_init = false
DELETE mart.clicks WHERE shop_id = 1 {% if not is_init() %} AND click_day = '{{ ds }}' {% endif %};
-- expect: nothing
-- verdict: mart.clicks pruned

-- case: a-tag-that-is-never-closed
{% if recent %}
DELETE mart.clicks WHERE shop_id = 1;
-- expect: unbounded-delete
-- note: not-analyzed
-- says: endif

-- case: a-configured-severity-holds-in-one-variant
-- config: rules.unbounded-delete = "error"
DELETE mart.clicks WHERE shop_id = 1 {% if recent %} AND click_day = CURRENT_DATE() {% endif %};
-- expect: unbounded-delete
-- says: when `recent` is false
