-- Finding duplicates. The joins only read, hence STABLE; their queries can call
-- any function, hence PARALLEL UNSAFE. All of these start workers of their own.

CREATE FUNCTION ssk_pairs(query text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		part integer DEFAULT 1, parts integer DEFAULT 1, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id bigint, right_id bigint, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_pairs(text, float8, ssk_kernel, integer, integer, float8) IS
	'every pair of rows of a query (id, text [, block]) at or over a similarity';

CREATE FUNCTION ssk_pairs_as(id_type anyelement, query text, threshold float8,
		kernel ssk_kernel DEFAULT 'auto', part integer DEFAULT 1, parts integer DEFAULT 1, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id anyelement, right_id anyelement, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_pairs_as(anyelement, text, float8, ssk_kernel, integer, integer, float8) IS
	'ssk_pairs for ids of the first argument''s type';

CREATE FUNCTION ssk_join(left_query text, right_query text, threshold float8 DEFAULT NULL,
		top integer DEFAULT NULL, kernel ssk_kernel DEFAULT 'auto',
		one_to_one boolean DEFAULT false, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id bigint, right_id bigint, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_join(text, text, float8, integer, ssk_kernel, boolean, float8) IS
	'for each row of one query (id, text [, block]), the similar or the best rows of another';

CREATE FUNCTION ssk_join_as(id_type anyelement, left_query text, right_query text,
		threshold float8 DEFAULT NULL, top integer DEFAULT NULL, kernel ssk_kernel DEFAULT 'auto',
		one_to_one boolean DEFAULT false, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id anyelement, right_id anyelement, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_join_as(anyelement, text, text, float8, integer, ssk_kernel, boolean, float8) IS
	'ssk_join for ids of the first argument''s type';

CREATE FUNCTION ssk_cluster(body text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		recall float8 DEFAULT 1)
	RETURNS bigint
	AS 'MODULE_PATHNAME' LANGUAGE C WINDOW IMMUTABLE CALLED ON NULL INPUT PARALLEL RESTRICTED
	COST 1000;

COMMENT ON FUNCTION ssk_cluster(text, float8, ssk_kernel, float8) IS
	'the number of the row''s cluster: the rows that chains of similar texts connect';

CREATE FUNCTION ssk_redundant(body text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		recall float8 DEFAULT 1)
	RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE C WINDOW IMMUTABLE CALLED ON NULL INPUT PARALLEL RESTRICTED
	COST 1000;

COMMENT ON FUNCTION ssk_redundant(text, float8, ssk_kernel, float8) IS
	'whether the row is similar to an earlier row that is not itself redundant';
