-- Records: deduplicating and linking whole rows

CREATE TYPE ssk_linker;

CREATE FUNCTION ssk_linker_in(source cstring)
	RETURNS ssk_linker
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_linker_in(cstring) IS
	'reads and checks the text form of a linker';

CREATE FUNCTION ssk_linker_out(linker ssk_linker)
	RETURNS cstring
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_linker_out(ssk_linker) IS
	'the text form of a linker';

CREATE FUNCTION ssk_linker_recv(message internal)
	RETURNS ssk_linker
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_linker_recv(internal) IS
	'reads and checks the binary form of a linker';

CREATE FUNCTION ssk_linker_send(linker ssk_linker)
	RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_linker_send(ssk_linker) IS
	'the binary form of a linker';

CREATE TYPE ssk_linker (
	INPUT = ssk_linker_in, OUTPUT = ssk_linker_out, RECEIVE = ssk_linker_recv, SEND = ssk_linker_send,
	INTERNALLENGTH = VARIABLE, STORAGE = external);
COMMENT ON TYPE ssk_linker IS 'what the agreement of two records is worth';

CREATE FUNCTION ssk_train_linker(query text, right_query text DEFAULT NULL, labels text DEFAULT NULL)
	RETURNS ssk_linker
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_train_linker(text, text, text) IS
	'learns a linker from the rows (id, column...) of one query or two, and from any labels (left_id, right_id, same)';

CREATE FUNCTION ssk_dedupe(query text, threshold float8 DEFAULT 0.5,
		linker ssk_linker DEFAULT NULL)
	RETURNS TABLE (id bigint, entity bigint, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_dedupe(text, float8, ssk_linker) IS
	'for each row of a query (id, column...), the first row that is the same thing';

CREATE FUNCTION ssk_dedupe_as(id_type anyelement, query text, threshold float8 DEFAULT 0.5,
		linker ssk_linker DEFAULT NULL)
	RETURNS TABLE (id anyelement, entity anyelement, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_dedupe_as(anyelement, text, float8, ssk_linker) IS
	'ssk_dedupe for ids of the first argument''s type';

CREATE FUNCTION ssk_link(left_query text, right_query text, threshold float8 DEFAULT 0.5,
		one_to_one boolean DEFAULT true, linker ssk_linker DEFAULT NULL)
	RETURNS TABLE (left_id bigint, right_id bigint, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_link(text, text, float8, boolean, ssk_linker) IS
	'the rows of two queries (id, column...) that are the same thing';

CREATE FUNCTION ssk_link_as(id_type anyelement, left_query text, right_query text, threshold float8 DEFAULT 0.5,
		one_to_one boolean DEFAULT true, linker ssk_linker DEFAULT NULL)
	RETURNS TABLE (left_id anyelement, right_id anyelement, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_link_as(anyelement, text, text, float8, boolean, ssk_linker) IS
	'ssk_link for ids of the first argument''s type';

-- A value's cast to text can depend on settings, hence STABLE.
CREATE FUNCTION ssk_link_probability(linker ssk_linker, a record, b record)
	RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ssk_link_probability(ssk_linker, record, record) IS
	'the chance that two records are the same thing';

CREATE FUNCTION ssk_explain_link(linker ssk_linker, a record, b record)
	RETURNS TABLE (field text, similarity float8, weight float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 500 ROWS 10;
COMMENT ON FUNCTION ssk_explain_link(ssk_linker, record, record) IS
	'the weights that add up to the log-odds that two records are the same thing';

CREATE FUNCTION ssk_linker_info(linker ssk_linker)
	RETURNS jsonb
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_linker_info(ssk_linker) IS
	'a linker''s columns, and what agreement and disagreement in each are worth';

CREATE FUNCTION ssk_components(query text)
	RETURNS TABLE (id bigint, cluster bigint)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_components(text) IS
	'for each id in a query of pairs (left_id, right_id), the least id that a chain of them reaches';

CREATE FUNCTION ssk_components_as(id_type anyelement, query text)
	RETURNS TABLE (id anyelement, cluster anyelement)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;
COMMENT ON FUNCTION ssk_components_as(anyelement, text) IS
	'ssk_components for ids of the first argument''s type';
