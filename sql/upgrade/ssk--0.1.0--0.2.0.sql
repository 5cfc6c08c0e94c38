\echo Use "ALTER EXTENSION ssk UPDATE" to load this file. \quit

-- A default is stored with its options, and auto's cleaning is now loose.
CREATE OR REPLACE FUNCTION ssk_similarity(s text, t text, kernel ssk_kernel DEFAULT 'auto') RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25
	SUPPORT ssk_similar_support;

CREATE OR REPLACE FUNCTION ssk_similar(s text, t text, threshold float8, kernel ssk_kernel DEFAULT 'auto') RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25
	SUPPORT ssk_similar_support;

CREATE OR REPLACE FUNCTION ssk_clean(s text, kernel ssk_kernel DEFAULT 'auto') RETURNS text
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION ssk_query(t text, kernel ssk_kernel DEFAULT 'auto') RETURNS ssk_probe
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION ssk_explain(
	s text, t text, kernel ssk_kernel DEFAULT 'auto', top integer DEFAULT 10
) RETURNS TABLE (subsequence text, contribution float8)
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE ROWS 10;

-- These get further arguments, with defaults. Dropping them would lose their grants, and fail for any
-- view that calls them. So each takes the arguments of a new function, which is then dropped.
CREATE FUNCTION ssk_pairs_longer(query text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		part integer DEFAULT 1, parts integer DEFAULT 1, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id bigint, right_id bigint, similarity float8)
	AS 'MODULE_PATHNAME', 'ssk_pairs' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

CREATE FUNCTION ssk_pairs_as_longer(id_type anyelement, query text, threshold float8,
		kernel ssk_kernel DEFAULT 'auto', part integer DEFAULT 1, parts integer DEFAULT 1, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id anyelement, right_id anyelement, similarity float8)
	AS 'MODULE_PATHNAME', 'ssk_pairs_as' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

CREATE FUNCTION ssk_join_longer(left_query text, right_query text, threshold float8 DEFAULT NULL,
		top integer DEFAULT NULL, kernel ssk_kernel DEFAULT 'auto',
		one_to_one boolean DEFAULT false, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id bigint, right_id bigint, similarity float8)
	AS 'MODULE_PATHNAME', 'ssk_join' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

CREATE FUNCTION ssk_join_as_longer(id_type anyelement, left_query text, right_query text,
		threshold float8 DEFAULT NULL, top integer DEFAULT NULL, kernel ssk_kernel DEFAULT 'auto',
		one_to_one boolean DEFAULT false, recall float8 DEFAULT 1)
	RETURNS TABLE (left_id anyelement, right_id anyelement, similarity float8)
	AS 'MODULE_PATHNAME', 'ssk_join_as' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

CREATE FUNCTION ssk_cluster_longer(body text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		recall float8 DEFAULT 1)
	RETURNS bigint
	AS 'MODULE_PATHNAME', 'ssk_cluster' LANGUAGE C WINDOW IMMUTABLE CALLED ON NULL INPUT PARALLEL RESTRICTED
	COST 1000;

CREATE FUNCTION ssk_redundant_longer(body text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		recall float8 DEFAULT 1)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'ssk_redundant' LANGUAGE C WINDOW IMMUTABLE CALLED ON NULL INPUT PARALLEL RESTRICTED
	COST 1000;

CREATE FUNCTION ssk_estimate_longer(
	task text, query text, kernel ssk_kernel DEFAULT NULL, threshold float8 DEFAULT NULL,
	right_query text DEFAULT NULL, recall float8 DEFAULT 1,
	OUT input_rows bigint, OUT seconds float8, OUT bytes bigint, OUT pairs bigint
) AS 'MODULE_PATHNAME', 'ssk_estimate' LANGUAGE c VOLATILE CALLED ON NULL INPUT PARALLEL UNSAFE;

DO $$
DECLARE
	longer oid;
BEGIN
	FOR longer IN
		SELECT objid FROM pg_catalog.pg_depend JOIN pg_catalog.pg_proc p ON p.oid = objid
		WHERE classid = 'pg_catalog.pg_proc'::pg_catalog.regclass AND deptype = 'e' AND proname ~ '_longer$'
			AND refobjid = (SELECT oid FROM pg_catalog.pg_extension WHERE extname = 'ssk')
	LOOP
		UPDATE pg_catalog.pg_proc kept
		SET pronargs = p.pronargs, pronargdefaults = p.pronargdefaults, proargtypes = p.proargtypes,
			proallargtypes = p.proallargtypes, proargmodes = p.proargmodes, proargnames = p.proargnames,
			proargdefaults = p.proargdefaults
		FROM pg_catalog.pg_proc p
		WHERE p.oid = longer AND kept.pronamespace = p.pronamespace AND kept.prolang = p.prolang
			AND kept.probin = p.probin AND kept.prosrc = p.prosrc AND kept.proname::text = p.prosrc;
		EXECUTE 'DROP FUNCTION ' || longer::pg_catalog.regprocedure::text;
	END LOOP;
END $$;

COMMENT ON FUNCTION ssk_estimate(text, text, ssk_kernel, float8, text, float8) IS
	'predicts the time and memory of the task gram, pairs, join, dedupe, link or train from a sample of a query''s rows';

CREATE FUNCTION ssk_index_kernel(index regclass) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION ssk_index_kernel(regclass) IS 'the kernel that an index serves, with any idf weights';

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

-- Learning.

COMMENT ON AGGREGATE ssk_train(text, "any") IS 'trains a classifier';
COMMENT ON AGGREGATE ssk_train_regression(text, float8) IS 'trains a regression';
COMMENT ON AGGREGATE ssk_train_one_class(text) IS 'trains a model of typical texts';

CREATE OR REPLACE FUNCTION ssk_cross_validate(query text, kernels ssk_kernel[] DEFAULT NULL,
		costs float8[] DEFAULT NULL, folds integer DEFAULT 5, options jsonb DEFAULT '{}')
	RETURNS TABLE (kernel ssk_kernel, cost float8, accuracy float8, macro_f1 float8, seconds float8)
	AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10;

CREATE FUNCTION ssk_cross_validate_regression(query text, kernels ssk_kernel[] DEFAULT NULL,
		costs float8[] DEFAULT NULL, folds integer DEFAULT 5, options jsonb DEFAULT '{}')
	RETURNS TABLE (kernel ssk_kernel, cost float8, rmse float8, correlation float8, seconds float8)
	AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION ssk_cross_validate_regression(text, ssk_kernel[], float8[], integer, jsonb) IS
	'the error of each kernel and cost on a query of (text, target), best first';

CREATE FUNCTION ssk_tags(model ssk_model, body text)
	RETURNS text[]
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_tags(ssk_model, text) IS
	'the tags that a model gives a text, best first';

CREATE FUNCTION ssk_coverage(model ssk_model, body text)
	RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_coverage(ssk_model, text) IS
	'how much of a text the model has seen before, from 0 to 1';

CREATE FUNCTION ssk_explain_words(model ssk_model, body text, top integer DEFAULT 10)
	RETURNS TABLE (label text, word text, start integer, contribution float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 5000 ROWS 10;
COMMENT ON FUNCTION ssk_explain_words(ssk_model, text, integer) IS
	'a score shared out among the text''s own words';

CREATE FUNCTION ssk_scores(model ssk_model, body text, top integer)
	RETURNS TABLE (label text, score float8, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 300 ROWS 3;
COMMENT ON FUNCTION ssk_scores(ssk_model, text, integer) IS
	'the scores and probabilities of the best labels';

CREATE FUNCTION ssk_train_tags_step(state internal, body text, tags anyarray)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_tags_step(internal, text, anyarray) IS
	'gathers a row for ssk_train_tags';
CREATE AGGREGATE ssk_train_tags(body text, tags anyarray) (
	SFUNC = ssk_train_tags_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_tags(text, anyarray) IS
	'trains a model that gives any number of tags';

CREATE FUNCTION ssk_train_tags_step(state internal, body text, tags anyarray, kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_tags_step(internal, text, anyarray, ssk_kernel) IS
	'gathers a row for ssk_train_tags';
CREATE AGGREGATE ssk_train_tags(body text, tags anyarray, kernel ssk_kernel) (
	SFUNC = ssk_train_tags_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_tags(text, anyarray, ssk_kernel) IS
	'trains a model that gives any number of tags, with a kernel';

CREATE FUNCTION ssk_train_tags_step(state internal, body text, tags anyarray, kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_tags_step(internal, text, anyarray, ssk_kernel, jsonb) IS
	'gathers a row for ssk_train_tags';
CREATE AGGREGATE ssk_train_tags(body text, tags anyarray, kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_tags_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_tags(text, anyarray, ssk_kernel, jsonb) IS
	'trains a model that gives any number of tags, with a kernel and options';

CREATE FUNCTION ssk_train_step(state internal, body text[], label "any")
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_step(internal, text[], "any") IS
	'gathers a row for ssk_train';
CREATE AGGREGATE ssk_train(body text[], label "any") (
	SFUNC = ssk_train_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train(text[], "any") IS
	'trains a classifier on several columns';

CREATE FUNCTION ssk_train_step(state internal, body text[], label "any", kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_step(internal, text[], "any", ssk_kernel) IS
	'gathers a row for ssk_train';
CREATE AGGREGATE ssk_train(body text[], label "any", kernel ssk_kernel) (
	SFUNC = ssk_train_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train(text[], "any", ssk_kernel) IS
	'trains a classifier on several columns, with a kernel';

CREATE FUNCTION ssk_train_step(state internal, body text[], label "any", kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_step(internal, text[], "any", ssk_kernel, jsonb) IS
	'gathers a row for ssk_train';
CREATE AGGREGATE ssk_train(body text[], label "any", kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train(text[], "any", ssk_kernel, jsonb) IS
	'trains a classifier on several columns, with a kernel and options';

CREATE FUNCTION ssk_train_regression_step(state internal, body text[], target float8)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_regression_step(internal, text[], float8) IS
	'gathers a row for ssk_train_regression';
CREATE AGGREGATE ssk_train_regression(body text[], target float8) (
	SFUNC = ssk_train_regression_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_regression(text[], float8) IS
	'trains a regression on several columns';

CREATE FUNCTION ssk_train_regression_step(state internal, body text[], target float8, kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_regression_step(internal, text[], float8, ssk_kernel) IS
	'gathers a row for ssk_train_regression';
CREATE AGGREGATE ssk_train_regression(body text[], target float8, kernel ssk_kernel) (
	SFUNC = ssk_train_regression_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_regression(text[], float8, ssk_kernel) IS
	'trains a regression on several columns, with a kernel';

CREATE FUNCTION ssk_train_regression_step(state internal, body text[], target float8, kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_regression_step(internal, text[], float8, ssk_kernel, jsonb) IS
	'gathers a row for ssk_train_regression';
CREATE AGGREGATE ssk_train_regression(body text[], target float8, kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_regression_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_regression(text[], float8, ssk_kernel, jsonb) IS
	'trains a regression on several columns, with a kernel and options';

CREATE FUNCTION ssk_train_one_class_step(state internal, body text[])
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_one_class_step(internal, text[]) IS
	'gathers a row for ssk_train_one_class';
CREATE AGGREGATE ssk_train_one_class(body text[]) (
	SFUNC = ssk_train_one_class_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_one_class(text[]) IS
	'trains a model of typical texts on several columns';

CREATE FUNCTION ssk_train_one_class_step(state internal, body text[], kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_one_class_step(internal, text[], ssk_kernel) IS
	'gathers a row for ssk_train_one_class';
CREATE AGGREGATE ssk_train_one_class(body text[], kernel ssk_kernel) (
	SFUNC = ssk_train_one_class_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_one_class(text[], ssk_kernel) IS
	'trains a model of typical texts on several columns, with a kernel';

CREATE FUNCTION ssk_train_one_class_step(state internal, body text[], kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_one_class_step(internal, text[], ssk_kernel, jsonb) IS
	'gathers a row for ssk_train_one_class';
CREATE AGGREGATE ssk_train_one_class(body text[], kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_one_class_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_one_class(text[], ssk_kernel, jsonb) IS
	'trains a model of typical texts on several columns, with a kernel and options';

CREATE FUNCTION ssk_train_tags_step(state internal, body text[], tags anyarray)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_tags_step(internal, text[], anyarray) IS
	'gathers a row for ssk_train_tags';
CREATE AGGREGATE ssk_train_tags(body text[], tags anyarray) (
	SFUNC = ssk_train_tags_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_tags(text[], anyarray) IS
	'trains a model that gives any number of tags on several columns';

CREATE FUNCTION ssk_train_tags_step(state internal, body text[], tags anyarray, kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_tags_step(internal, text[], anyarray, ssk_kernel) IS
	'gathers a row for ssk_train_tags';
CREATE AGGREGATE ssk_train_tags(body text[], tags anyarray, kernel ssk_kernel) (
	SFUNC = ssk_train_tags_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_tags(text[], anyarray, ssk_kernel) IS
	'trains a model that gives any number of tags on several columns, with a kernel';

CREATE FUNCTION ssk_train_tags_step(state internal, body text[], tags anyarray, kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_tags_step(internal, text[], anyarray, ssk_kernel, jsonb) IS
	'gathers a row for ssk_train_tags';
CREATE AGGREGATE ssk_train_tags(body text[], tags anyarray, kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_tags_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_tags(text[], anyarray, ssk_kernel, jsonb) IS
	'trains a model that gives any number of tags on several columns, with a kernel and options';

CREATE FUNCTION ssk_predict(model ssk_model, body text[])
	RETURNS text
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_predict(ssk_model, text[]) IS
	'the label that a model gives a text; for several columns';

CREATE FUNCTION ssk_score(model ssk_model, body text[])
	RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_score(ssk_model, text[]) IS
	'the decision value, or the regression estimate; for several columns';

CREATE FUNCTION ssk_scores(model ssk_model, body text[], top integer DEFAULT NULL)
	RETURNS TABLE (label text, score float8, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 300 ROWS 3;
COMMENT ON FUNCTION ssk_scores(ssk_model, text[], integer) IS
	'the scores and probabilities of the best labels; for several columns';

CREATE FUNCTION ssk_explain_prediction(model ssk_model, body text[], top integer DEFAULT 10)
	RETURNS TABLE (label text, subsequence text, contribution float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 5000 ROWS 10;
COMMENT ON FUNCTION ssk_explain_prediction(ssk_model, text[], integer) IS
	'the subsequences that count most for the predicted label; for several columns';

CREATE FUNCTION ssk_tags(model ssk_model, body text[])
	RETURNS text[]
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_tags(ssk_model, text[]) IS
	'the tags that a model gives a text, best first; for several columns';

CREATE FUNCTION ssk_coverage(model ssk_model, body text[])
	RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_coverage(ssk_model, text[]) IS
	'how much of a text the model has seen before, from 0 to 1; for several columns';

CREATE FUNCTION ssk_explain_words(model ssk_model, body text[], top integer DEFAULT 10)
	RETURNS TABLE (label text, word text, start integer, contribution float8, field integer)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 5000 ROWS 10;
COMMENT ON FUNCTION ssk_explain_words(ssk_model, text[], integer) IS
	'a score shared out among the text''s own words; for several columns';

CREATE FUNCTION ssk_update_final(state internal)
	RETURNS ssk_model
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_update_final(internal) IS
	'teaches a model the rows that ssk_update has gathered';

CREATE FUNCTION ssk_update_step(state internal, model ssk_model, body text, label "any")
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_update_step(internal, ssk_model, text, "any") IS
	'gathers a row for ssk_update';
CREATE AGGREGATE ssk_update(model ssk_model, body text, label "any") (
	SFUNC = ssk_update_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_update_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_update(ssk_model, text, "any") IS
	'the model after learning these rows too';

CREATE FUNCTION ssk_update_step(state internal, model ssk_model, body text[], label "any")
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_update_step(internal, ssk_model, text[], "any") IS
	'gathers a row for ssk_update';
CREATE AGGREGATE ssk_update(model ssk_model, body text[], label "any") (
	SFUNC = ssk_update_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_update_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_update(ssk_model, text[], "any") IS
	'the model after learning these rows too, of several columns';

-- Rebuilds the ssk indexes whose entries are outdated, which until then are not used, and any
-- index whose expression or predicate has a value that may have changed.
CREATE FUNCTION ssk_index_is_outdated(index oid) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c STRICT;

DO $$
DECLARE
	index oid;
	is_ours boolean;
	is_computed boolean;
BEGIN
	FOR index, is_ours, is_computed IN
		SELECT c.oid, a.amname = 'ssk', EXISTS (
			SELECT FROM pg_catalog.pg_depend AS uses
			JOIN pg_catalog.pg_depend AS member ON (member.classid, member.objid) = (uses.refclassid, uses.refobjid)
			JOIN pg_catalog.pg_extension AS e ON e.oid = member.refobjid AND member.deptype = 'e'
			WHERE uses.classid = 'pg_catalog.pg_class'::pg_catalog.regclass AND uses.objid = c.oid AND e.extname = 'ssk'
				AND uses.refclassid IN ('pg_catalog.pg_proc'::pg_catalog.regclass, 'pg_catalog.pg_operator'::pg_catalog.regclass))
		FROM pg_catalog.pg_class AS c
		JOIN pg_catalog.pg_am AS a ON a.oid = c.relam
		JOIN pg_catalog.pg_index AS i ON i.indexrelid = c.oid
		WHERE c.relkind = 'i' AND c.relpersistence <> 't' AND i.indisvalid
		ORDER BY c.oid
	LOOP
		CONTINUE WHEN NOT (is_ours OR is_computed);
		BEGIN
			IF (CASE WHEN is_computed THEN true ELSE ssk_index_is_outdated(index) END) THEN
				EXECUTE pg_catalog.format('REINDEX INDEX %s', index::pg_catalog.regclass);
			END IF;
		EXCEPTION WHEN OTHERS THEN
			-- This one would still be used, and give wrong answers.
			IF is_computed THEN
				RAISE 'could not rebuild index %: %', index::pg_catalog.regclass, SQLERRM
					USING HINT = 'Remove the cause, or drop the index, then update again.';
			END IF;
			RAISE WARNING 'could not rebuild index %: %', index::pg_catalog.regclass, SQLERRM
				USING HINT = 'It is not used until you rebuild it with REINDEX.';
		END;
	END LOOP;
END
$$;

DROP FUNCTION ssk_index_is_outdated(oid);
