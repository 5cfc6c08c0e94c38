\echo Use "ALTER EXTENSION ssk UPDATE" to load this file. \quit

-- Rebuilds the indexes whose texts are now cleaned differently. Until then they are not used.
CREATE FUNCTION ssk_index_is_outdated(index oid) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c STRICT;

DO $$
DECLARE
	index oid;
BEGIN
	FOR index IN
		SELECT c.oid FROM pg_catalog.pg_class AS c
		JOIN pg_catalog.pg_am AS a ON a.oid = c.relam
		JOIN pg_catalog.pg_index AS i ON i.indexrelid = c.oid
		WHERE a.amname = 'ssk' AND c.relkind = 'i' AND c.relpersistence <> 't' AND i.indisvalid
		ORDER BY c.oid
	LOOP
		BEGIN
			IF ssk_index_is_outdated(index) THEN
				EXECUTE pg_catalog.format('REINDEX INDEX %s', index::pg_catalog.regclass);
			END IF;
		EXCEPTION WHEN OTHERS THEN
			RAISE WARNING 'could not rebuild index %: %', index::pg_catalog.regclass, SQLERRM
				USING HINT = 'It is not used until you rebuild it with REINDEX.';
		END;
	END LOOP;
END
$$;

DROP FUNCTION ssk_index_is_outdated(oid);
