-- Edits in Dataform's own terms. Expectations are model-labelled.
-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d
-- file: definitions/pings.sqlx
config { type: "table", bigquery: { partitionBy: "day" } }
select id, day from raw.pings

-- case: a-rebuild-by-day-becomes-incremental
config { type: "table", bigquery: { partitionBy: "day" } }

select day, count(*) as pings
from ${ref("pings")}
group by day
-- expect: nothing
-- note: full-reload
-- fix: unsafe
-- fixed: type: "incremental"
-- fixed: delete from ${self()} where day >= resume_from;
-- fixed: ${when(incremental(), `where day >= resume_from`)}

-- case: a-running-total-stays-a-rebuild
config { type: "table", bigquery: { partitionBy: "day" } }

select day, sum(count(*)) over (order by day) as pings
from ${ref("pings")}
group by day
-- expect: nothing
-- kept: definitions/m.sqlx
