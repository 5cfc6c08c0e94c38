-- The index

CREATE TYPE ssk_neighborhood AS (t text, threshold float8, kernel ssk_kernel);
COMMENT ON TYPE ssk_neighborhood IS 'the texts that are at least so similar to one text';

CREATE FUNCTION ssk_within(s text, neighborhood ssk_neighborhood) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_within(text, ssk_neighborhood) IS
	'ssk_similar with its last three arguments in one value';

CREATE OPERATOR <~ (
	LEFTARG = text, RIGHTARG = ssk_neighborhood, FUNCTION = ssk_within,
	RESTRICT = contsel, JOIN = contjoinsel
);
COMMENT ON OPERATOR <~ (text, ssk_neighborhood) IS 'the index condition for ssk_similar';

CREATE FUNCTION ssk_similar_support(request internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_similar_support(internal) IS
	'index conditions and row estimates for ssk_similar, and costs for it and <~>';

ALTER FUNCTION ssk_similar(text, text, float8, ssk_kernel) SUPPORT ssk_similar_support;
ALTER FUNCTION ssk_similarity(text, text, ssk_kernel) SUPPORT ssk_similar_support;
ALTER FUNCTION ssk_distance(text, text) SUPPORT ssk_similar_support;
ALTER FUNCTION ssk_distance(text, ssk_probe) SUPPORT ssk_similar_support;

CREATE FUNCTION ssk_index_handler(request internal) RETURNS index_am_handler
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_index_handler(internal) IS 'the handler of the ssk index access method';

CREATE ACCESS METHOD ssk TYPE INDEX HANDLER ssk_index_handler;
COMMENT ON ACCESS METHOD ssk IS 'exact index for similar texts and nearest neighbours';

CREATE OPERATOR FAMILY ssk_text_ops USING ssk;
COMMENT ON OPERATOR FAMILY ssk_text_ops USING ssk IS 'similarity search on text';

CREATE OPERATOR CLASS ssk_text_ops DEFAULT FOR TYPE text USING ssk FAMILY ssk_text_ops AS
	OPERATOR 1 <~ (text, ssk_neighborhood),
	OPERATOR 2 <~> (text, text) FOR ORDER BY pg_catalog.float_ops,
	OPERATOR 3 <~> (text, ssk_probe) FOR ORDER BY pg_catalog.float_ops;
COMMENT ON OPERATOR CLASS ssk_text_ops USING ssk IS 'similarity search on text';

CREATE FUNCTION ssk_index_kernel(index regclass) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION ssk_index_kernel(regclass) IS 'the kernel that an index serves, with any idf weights';
