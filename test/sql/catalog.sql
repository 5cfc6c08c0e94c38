-- What must hold for every object of the extension.
SELECT plan(6);

CREATE TEMP VIEW members AS
SELECT classid, objid, pg_describe_object(classid, objid, 0) AS description
FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'ssk')
  AND NOT (classid = 'pg_type'::regclass AND objid IN (SELECT typarray FROM pg_type));

CREATE TEMP VIEW functions AS
SELECT description, p.* FROM members JOIN pg_proc p ON classid = 'pg_proc'::regclass AND p.oid = objid;

SELECT isnt_empty('SELECT * FROM functions', 'the members of the extension are found');

SELECT is_empty($$SELECT description FROM members
                  WHERE (classid, objid) NOT IN (SELECT classoid, objoid FROM pg_description)$$,
                'every object has a comment');

SELECT is_empty($$SELECT description FROM functions WHERE proname !~ '^ssk(_|$)'$$,
                'every function has the prefix');

SELECT is_empty($$SELECT description FROM functions WHERE prosecdef$$,
                'every function runs with its caller''s rights');

-- A Gram matrix depends on the order of its rows, so partial ones cannot be combined.
-- Each part of an update would have to carry the whole model.
SELECT is_empty($$SELECT description FROM functions JOIN pg_aggregate ON aggfnoid = oid
                  WHERE proname NOT IN ('ssk_gram', 'ssk_update')
                    AND (proparallel <> 's' OR 0 IN (aggcombinefn, aggserialfn, aggdeserialfn))$$,
                'every other aggregate can run in parts');

CREATE SCHEMA "Some Where";
SELECT lives_ok('ALTER EXTENSION ssk SET SCHEMA "Some Where"', 'the extension can change schema');

SELECT * FROM finish();
