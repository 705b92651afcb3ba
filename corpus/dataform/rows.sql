-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d
-- file: definitions/legs.sqlx
config { type: "table", assertions: { uniqueKey: ["id", "leg"] } }
select * from raw.legs

-- case: an-asserted-key-that-is-finer
config { type: "incremental", uniqueKey: ["id"] }
select id, km from ${ref("legs")}
-- expect: duplicate-source-key

-- case: an-asserted-key-as-the-key
config { type: "incremental", uniqueKey: ["id", "leg"] }
select id, leg, km from ${ref("legs")}
-- expect: nothing

-- case: a-first-build-with-a-bare-where
config { type: "incremental" }
select id from raw.rides where ${when(incremental(), "day = current_date()")} order by id
-- expect: syntax-error
-- says: a full refresh fails

-- case: an-append-from-a-checkpoint
config { type: "incremental" }
pre_operations { declare since default (${when(incremental(), `select max(seen_at) from ${self()}`, `select timestamp("2020-01-01")`)}) }
select id, seen_at from raw.rides where ${when(incremental(), `seen_at >= since and`)} id > 0
-- expect: watermark-edge
-- fixed: seen_at > since
