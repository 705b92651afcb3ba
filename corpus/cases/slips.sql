CREATE TABLE fleet.docks (id INT64, town STRING, seen TIMESTAMP);
CREATE TABLE fleet.stands (id INT64, place STRUCT<town STRING, street STRING>);

-- case: an-insert-with-a-value-too-few
INSERT fleet.docks SELECT id, town FROM feed.docks;
-- flags: --ignore cost
-- expect: missing-column
-- says: gives 2 values to 3 columns

-- case: an-insert-with-a-value-too-many
INSERT fleet.docks SELECT id, town, seen, racks FROM feed.docks;
-- flags: --ignore cost
-- expect: missing-column

-- case: an-insert-with-a-value-for-each-column
INSERT fleet.docks SELECT id, town, seen FROM feed.docks;
-- flags: --ignore cost
-- expect: nothing

-- case: an-insert-of-an-open-star
INSERT fleet.docks SELECT * FROM feed.docks;
-- flags: --ignore cost
-- expect: nothing

-- case: an-insert-of-a-declared-star
INSERT fleet.docks SELECT * FROM fleet.stands;
-- flags: --ignore cost
-- expect: missing-column

-- case: an-insert-whose-placeholder-may-be-columns
INSERT fleet.docks SELECT id, {{ others }} AS seen FROM feed.docks;
-- flags: --ignore cost
-- expect: nothing

-- case: an-insert-after-a-column-is-dropped
ALTER TABLE fleet.docks DROP COLUMN seen;
INSERT fleet.docks SELECT id, town FROM feed.docks;
-- flags: --ignore cost
-- expect: nothing

-- case: a-column-list-longer-than-the-select-list
INSERT fleet.racks (id, dock, size) SELECT id, dock FROM feed.racks;
-- flags: --ignore cost
-- expect: missing-column

-- case: a-column-list-as-long-as-the-select-list
INSERT fleet.racks (id, dock) SELECT id, dock FROM feed.racks;
-- flags: --ignore cost
-- expect: nothing

-- case: one-column-from-a-select-as-struct
INSERT fleet.stands (place) SELECT AS STRUCT town, street FROM feed.stands;
-- flags: --ignore cost
-- expect: nothing

-- case: a-column-list-with-a-stranger
INSERT fleet.docks (id, city) SELECT id, town FROM feed.docks;
-- flags: --ignore cost
-- expect: missing-column
-- says: `city`

-- case: a-row-of-values-that-is-short
INSERT fleet.docks VALUES (1, CONCAT('Ely', ', north'));
-- flags: --ignore cost
-- expect: missing-column

-- case: a-row-of-values-with-a-default
INSERT fleet.docks VALUES (1, CONCAT('Ely', ', north'), DEFAULT), (2, 'Rye', NULL);
-- flags: --ignore cost
-- expect: nothing

-- case: a-row-of-values-with-a-typed-struct
INSERT fleet.stands VALUES (1, STRUCT<town STRING, street STRING>('Ely', 'Quay'));
-- flags: --ignore cost
-- expect: nothing

-- case: a-merge-that-inserts-a-value-too-few
MERGE fleet.docks t USING (SELECT id, town FROM feed.docks) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, town) VALUES (id);
-- flags: --ignore cost
-- expect: missing-column

-- case: a-merge-that-inserts-its-listed-columns
MERGE fleet.docks t USING (SELECT id, town FROM feed.docks) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, town) VALUES (id, town);
-- flags: --ignore cost
-- expect: nothing

-- case: a-row-of-values-that-a-template-joins
INSERT fleet.docks VALUES ('{{ cells }}');
-- flags: --ignore cost
-- expect: nothing

-- case: a-delete-by-a-missing-column
DELETE fleet.docks WHERE city = 'Ely';
-- flags: --ignore cost
-- expect: missing-column

-- case: a-delete-by-a-stored-column
DELETE fleet.docks WHERE town = 'Ely';
-- flags: --ignore cost
-- expect: nothing

-- case: a-delete-by-a-variable
DECLARE city STRING DEFAULT 'Ely';
DELETE fleet.docks WHERE city = town;
-- flags: --ignore cost
-- expect: nothing

-- case: copies-ranked-by-a-missing-column
DELETE fleet.docks WHERE seen IN (SELECT seen FROM fleet.docks QUALIFY RANK() OVER (PARTITION BY id ORDER BY saved) > 1);
-- flags: --ignore cost
-- expect: missing-column
-- says: `saved`

-- case: copies-ranked-by-an-alias
DELETE fleet.docks WHERE seen IN (SELECT seen AS saved FROM fleet.docks QUALIFY RANK() OVER (PARTITION BY id ORDER BY saved) > 1);
-- flags: --ignore cost
-- expect: nothing

-- case: a-name-that-an-outer-table-may-have
DELETE feed.docks WHERE EXISTS (SELECT 1 FROM fleet.docks WHERE city = 'Ely');
-- flags: --ignore cost
-- expect: nothing

-- case: words-that-are-no-columns
DELETE fleet.docks WHERE id IN (SELECT LENGTH(NORMALIZE(town, NFKC)) + TIMESTAMP_DIFF(seen, seen, HOUR) FROM fleet.docks);
-- flags: --ignore cost
-- expect: nothing

-- case: an-update-of-a-missing-column
UPDATE fleet.stands SET town = 'Ely' WHERE id = 1;
-- flags: --ignore cost
-- expect: missing-column

-- case: an-update-of-a-field
UPDATE fleet.stands SET place.town = 'Ely' WHERE id = 1;
-- flags: --ignore cost
-- expect: nothing

-- case: a-suffix-behind-a-star
INSERT fleet.pings WITH every AS (SELECT * FROM `feed.pings_*`) SELECT id FROM every WHERE _TABLE_SUFFIX = @shard;
-- flags: --ignore cost
-- expect: missing-column
-- says: does not leave the query

-- case: a-suffix-that-is-selected
INSERT fleet.pings WITH every AS (SELECT *, _TABLE_SUFFIX FROM `feed.pings_*`) SELECT id FROM every WHERE _TABLE_SUFFIX = @shard;
-- flags: --ignore cost
-- expect: nothing

-- case: a-suffix-in-a-pipe
INSERT fleet.pings FROM `feed.pings_*` |> EXTEND 1 AS one |> WHERE _TABLE_SUFFIX = @shard;
-- flags: --ignore cost
-- expect: nothing

-- case: an-ingestion-date-behind-a-star
INSERT fleet.pings SELECT id FROM (SELECT * FROM feed.pings) WHERE _PARTITIONDATE = @day;
-- flags: --ignore cost
-- expect: missing-column

-- case: an-ingestion-date-at-its-table
INSERT fleet.pings SELECT id FROM (SELECT * FROM feed.pings WHERE _PARTITIONDATE = @day);
-- flags: --ignore cost
-- expect: nothing
