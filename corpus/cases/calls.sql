CREATE TABLE raw.clicks (id INT64, day DATE) PARTITION BY day;
CREATE TABLE mart.clicks (id INT64, day DATE) PARTITION BY day;

CREATE PROCEDURE ops.reload(deleted_from DATE, loaded_from DATE)
BEGIN
  DELETE mart.clicks WHERE day >= deleted_from;
  INSERT mart.clicks SELECT id, day FROM raw.clicks WHERE day >= loaded_from;
END;

CREATE PROCEDURE ops.append(days INT64)
BEGIN
  INSERT mart.clicks SELECT id, day FROM raw.clicks WHERE day >= CURRENT_DATE() - days AND day < CURRENT_DATE();
END;

CREATE PROCEDURE ops.clear(since DATE) BEGIN DELETE mart.clicks WHERE day >= since AND day < CURRENT_DATE(); END;
CREATE PROCEDURE ops.forget(key INT64) BEGIN DELETE mart.clicks WHERE id = key; END;
CREATE PROCEDURE ops.purge(name STRING) BEGIN EXECUTE IMMEDIATE FORMAT('DELETE %s WHERE id = 1', name); END;
CREATE PROCEDURE ops.rewind(INOUT since DATE) BEGIN SET since = since - 2; END;
CREATE PROCEDURE ops.loop(n INT64) BEGIN CALL ops.loop(n); CALL ops.append(n); END;

CREATE PROCEDURE ops.sync(options JSON)
BEGIN
  DECLARE mode STRING DEFAULT LOWER(IFNULL(JSON_VALUE(options, '$.mode'), 'none'));
  DECLARE days INT64 DEFAULT CAST(JSON_VALUE(options.days) AS INT64);
  IF mode IN ('none', 'dry') THEN RETURN; END IF;
  CASE mode
    WHEN 'replace' THEN CALL ops.clear(CURRENT_DATE() - days);
    ELSE SELECT 1;
  END CASE;
  CALL ops.append(days);
END;

-- case: arguments-that-disagree
CALL ops.reload(CURRENT_DATE() - 3, CURRENT_DATE() - 5);
-- expect: bound-narrower-than-source
-- fix: manual

-- case: arguments-that-agree
CALL ops.reload(CURRENT_DATE() - 3, CURRENT_DATE() - 3);
-- expect: nothing
-- window: raw.clicks day from 3 days before today onward

-- case: a-procedure-that-is-not-defined
CALL ops.other(CURRENT_DATE() - 3, CURRENT_DATE() - 5);
-- expect: nothing

-- case: too-few-arguments
CALL ops.reload(CURRENT_DATE() - 3);
-- expect: nothing

-- case: a-count-of-days
CALL ops.append(3);
-- expect: overlapping-append

-- case: one-day
CALL ops.append(1);
-- expect: nothing

-- case: the-caller-makes-room
DELETE mart.clicks WHERE day >= CURRENT_DATE() - 3 AND day < CURRENT_DATE();
CALL ops.append(3);
-- expect: nothing

-- case: the-procedure-makes-too-little-room
CALL ops.clear(CURRENT_DATE() - 2);
INSERT mart.clicks SELECT id, day FROM raw.clicks WHERE day >= CURRENT_DATE() - 3;
-- expect: bound-narrower-than-source
-- fix: manual

-- case: a-fault-with-any-arguments-belongs-to-the-procedure
CALL ops.forget(7);
-- expect: nothing
-- note: unbounded-delete
-- verdict: mart.clicks full

-- case: and-is-reported-there-once
CREATE PROCEDURE ops.own(key INT64) BEGIN DELETE mart.clicks WHERE id = key; END;
CALL ops.own(7);
CALL ops.own(8);
-- expect: unbounded-delete
-- no note: unbounded-delete

-- case: a-table-as-an-argument
CALL ops.purge('mart.clicks');
-- expect: unbounded-delete

-- case: a-parameter-hides-a-variable
DECLARE days INT64 DEFAULT 3;
CALL ops.append(1);
-- expect: nothing

-- case: an-argument-that-the-procedure-changes
DECLARE since DATE DEFAULT CURRENT_DATE() - 3;
DELETE mart.clicks WHERE day >= CURRENT_DATE() - 5;
CALL ops.rewind(since);
INSERT mart.clicks SELECT id, day FROM raw.clicks WHERE day >= since;
-- expect: nothing

-- case: an-argument-that-it-keeps
DECLARE since DATE DEFAULT CURRENT_DATE() - 3;
CALL ops.clear(since);
INSERT mart.clicks SELECT id, day FROM raw.clicks WHERE day >= since - 1;
-- expect: bound-narrower-than-source

-- case: recursion-ends
CALL ops.loop(1);
-- expect: nothing

-- case: options-choose-the-branch
CALL ops.sync(JSON '{"mode": "Append", "days": 3}');
-- expect: overlapping-append

-- case: options-choose-the-other-branch
CALL ops.sync(JSON '{"mode": "replace", "days": 3}');
-- expect: nothing

-- case: options-return-early
CALL ops.sync(PARSE_JSON('{"days": 3}'));
-- expect: nothing

-- case: a-full-run-by-hand
CALL ops.other(JSON '{"run_mode": "full"}');
-- expect: nothing
-- no note: full-reload
