-- Searching for a phrase inside a text

CREATE FUNCTION ssk_phrase_support(request internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_phrase_support(internal) IS
	'index conditions and row estimates for ssk_phrase_similar, and costs for it and <~>>';

CREATE FUNCTION ssk_phrase_similarity(body text, phrase text, kernel ssk_kernel DEFAULT 'auto') RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ssk_phrase_similarity(text, text, ssk_kernel) IS
	'the highest similarity of a phrase to a passage of a text';

CREATE FUNCTION ssk_phrase_similar(body text, phrase text, threshold float8, kernel ssk_kernel DEFAULT 'auto')
	RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25 SUPPORT ssk_phrase_support;
COMMENT ON FUNCTION ssk_phrase_similar(text, text, float8, ssk_kernel) IS
	'whether a passage of a text reaches a similarity to a phrase; can use an index';

CREATE FUNCTION ssk_phrase_match(body text, phrase text, kernel ssk_kernel DEFAULT 'auto')
	RETURNS TABLE (start integer, length integer, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200 ROWS 1;
COMMENT ON FUNCTION ssk_phrase_match(text, text, ssk_kernel) IS
	'the passage of a text that is most similar to a phrase, as substr takes it';

CREATE FUNCTION ssk_phrase_distance(body text, phrase text) RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25 SUPPORT ssk_phrase_support;
COMMENT ON FUNCTION ssk_phrase_distance(text, text) IS '1 minus ssk_phrase_similarity under auto';
CREATE OPERATOR <~>> (LEFTARG = text, RIGHTARG = text, FUNCTION = ssk_phrase_distance);
COMMENT ON OPERATOR <~>> (text, text) IS '1 minus ssk_phrase_similarity under auto';

CREATE FUNCTION ssk_phrase_distance(body text, probe ssk_probe) RETURNS float8
	AS 'MODULE_PATHNAME', 'ssk_phrase_probe_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25
	SUPPORT ssk_phrase_support;
COMMENT ON FUNCTION ssk_phrase_distance(text, ssk_probe) IS
	'1 minus ssk_phrase_similarity for a probe''s text and kernel';
CREATE OPERATOR <~>> (LEFTARG = text, RIGHTARG = ssk_probe, FUNCTION = ssk_phrase_distance);
COMMENT ON OPERATOR <~>> (text, ssk_probe) IS '1 minus ssk_phrase_similarity for a probe''s text and kernel';

CREATE FUNCTION ssk_phrase_within(body text, neighborhood ssk_neighborhood) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_phrase_within(text, ssk_neighborhood) IS
	'ssk_phrase_similar with its last three arguments in one value';
CREATE OPERATOR <~~ (
	LEFTARG = text, RIGHTARG = ssk_neighborhood, FUNCTION = ssk_phrase_within,
	RESTRICT = contsel, JOIN = contjoinsel
);
COMMENT ON OPERATOR <~~ (text, ssk_neighborhood) IS 'the index condition for ssk_phrase_similar';

ALTER OPERATOR FAMILY ssk_text_ops USING ssk ADD
	OPERATOR 4 <~~ (text, ssk_neighborhood),
	OPERATOR 5 <~>> (text, text) FOR ORDER BY pg_catalog.float_ops,
	OPERATOR 6 <~>> (text, ssk_probe) FOR ORDER BY pg_catalog.float_ops;
