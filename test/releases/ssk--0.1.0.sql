\echo Use "CREATE EXTENSION ssk" to load this file. \quit

-- The type ssk_kernel

CREATE TYPE ssk_kernel;

CREATE FUNCTION ssk_kernel_in(source cstring) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_in(cstring) IS
	'reads the text form of an ssk_kernel';

CREATE FUNCTION ssk_kernel_out(value ssk_kernel) RETURNS cstring
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_out(ssk_kernel) IS
	'writes the text form of an ssk_kernel';

CREATE FUNCTION ssk_kernel_recv(message internal) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_recv(internal) IS
	'reads the binary form of an ssk_kernel';

CREATE FUNCTION ssk_kernel_send(value ssk_kernel) RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_send(ssk_kernel) IS
	'writes the binary form of an ssk_kernel';

CREATE TYPE ssk_kernel (
	INPUT = ssk_kernel_in, OUTPUT = ssk_kernel_out, RECEIVE = ssk_kernel_recv, SEND = ssk_kernel_send,
	INTERNALLENGTH = VARIABLE, STORAGE = external
);
COMMENT ON TYPE ssk_kernel IS 'a kind of string kernel with its options';

CREATE FUNCTION ssk_kernel(source text) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME', 'ssk_kernel_from_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel(text) IS
	'reads a kernel from text';

CREATE CAST (text AS ssk_kernel) WITH FUNCTION ssk_kernel(text) AS IMPLICIT;
COMMENT ON CAST (text AS ssk_kernel) IS 'reads a kernel from text';

CREATE FUNCTION ssk_kernel(source varchar) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME', 'ssk_kernel_from_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel(varchar) IS
	'reads a kernel from varchar';

CREATE CAST (varchar AS ssk_kernel) WITH FUNCTION ssk_kernel(varchar) AS IMPLICIT;
COMMENT ON CAST (varchar AS ssk_kernel) IS 'reads a kernel from varchar';

CREATE FUNCTION ssk_kernel_lt(a ssk_kernel, b ssk_kernel) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_lt(ssk_kernel, ssk_kernel) IS
	'whether one kernel sorts before another';
CREATE OPERATOR < (
	LEFTARG = ssk_kernel, RIGHTARG = ssk_kernel, FUNCTION = ssk_kernel_lt,
	COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR < (ssk_kernel, ssk_kernel) IS 'whether one kernel sorts before another';

CREATE FUNCTION ssk_kernel_le(a ssk_kernel, b ssk_kernel) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_le(ssk_kernel, ssk_kernel) IS
	'whether one kernel does not sort after another';
CREATE OPERATOR <= (
	LEFTARG = ssk_kernel, RIGHTARG = ssk_kernel, FUNCTION = ssk_kernel_le,
	COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR <= (ssk_kernel, ssk_kernel) IS 'whether one kernel does not sort after another';

CREATE FUNCTION ssk_kernel_eq(a ssk_kernel, b ssk_kernel) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_eq(ssk_kernel, ssk_kernel) IS
	'whether one kernel equals another';
CREATE OPERATOR = (
	LEFTARG = ssk_kernel, RIGHTARG = ssk_kernel, FUNCTION = ssk_kernel_eq,
	COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (ssk_kernel, ssk_kernel) IS 'whether one kernel equals another';

CREATE FUNCTION ssk_kernel_ne(a ssk_kernel, b ssk_kernel) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_ne(ssk_kernel, ssk_kernel) IS
	'whether one kernel differs from another';
CREATE OPERATOR <> (
	LEFTARG = ssk_kernel, RIGHTARG = ssk_kernel, FUNCTION = ssk_kernel_ne,
	COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR <> (ssk_kernel, ssk_kernel) IS 'whether one kernel differs from another';

CREATE FUNCTION ssk_kernel_ge(a ssk_kernel, b ssk_kernel) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_ge(ssk_kernel, ssk_kernel) IS
	'whether one kernel does not sort before another';
CREATE OPERATOR >= (
	LEFTARG = ssk_kernel, RIGHTARG = ssk_kernel, FUNCTION = ssk_kernel_ge,
	COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR >= (ssk_kernel, ssk_kernel) IS 'whether one kernel does not sort before another';

CREATE FUNCTION ssk_kernel_gt(a ssk_kernel, b ssk_kernel) RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_gt(ssk_kernel, ssk_kernel) IS
	'whether one kernel sorts after another';
CREATE OPERATOR > (
	LEFTARG = ssk_kernel, RIGHTARG = ssk_kernel, FUNCTION = ssk_kernel_gt,
	COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR > (ssk_kernel, ssk_kernel) IS 'whether one kernel sorts after another';

CREATE FUNCTION ssk_kernel_cmp(a ssk_kernel, b ssk_kernel) RETURNS integer
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_cmp(ssk_kernel, ssk_kernel) IS
	'orders kernels by kind, then by options';

CREATE FUNCTION ssk_kernel_hash(value ssk_kernel) RETURNS integer
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_kernel_hash(ssk_kernel) IS
	'hashes a kernel';

CREATE OPERATOR CLASS ssk_kernel_ops DEFAULT FOR TYPE ssk_kernel USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 ssk_kernel_cmp(ssk_kernel, ssk_kernel);
COMMENT ON OPERATOR CLASS ssk_kernel_ops USING btree IS 'sorts kernels';
COMMENT ON OPERATOR FAMILY ssk_kernel_ops USING btree IS 'sorts kernels';

CREATE OPERATOR CLASS ssk_kernel_ops DEFAULT FOR TYPE ssk_kernel USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 ssk_kernel_hash(ssk_kernel);
COMMENT ON OPERATOR CLASS ssk_kernel_ops USING hash IS 'groups kernels';
COMMENT ON OPERATOR FAMILY ssk_kernel_ops USING hash IS 'groups kernels';

-- Functions of two texts

CREATE FUNCTION ssk(s text, t text, n integer DEFAULT 3, lambda float8 DEFAULT 0.5) RETURNS float8
	AS 'MODULE_PATHNAME', 'ssk_raw' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk(text, text, integer, float8) IS
	'the string subsequence kernel of two texts as given';

CREATE FUNCTION ssk_norm(s text, t text, n integer DEFAULT 3, lambda float8 DEFAULT 0.5) RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_norm(text, text, integer, float8) IS
	'the normalized string subsequence kernel of two texts as given';

CREATE FUNCTION ssk_lp(s text, t text, n integer DEFAULT 3, lambda float8 DEFAULT 0.5, theta integer DEFAULT NULL) RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_lp(text, text, integer, float8, integer) IS
	'the lambda-pruned kernel of two texts as given; theta is 3n if NULL';

CREATE FUNCTION ssk_lp_norm(s text, t text, n integer DEFAULT 3, lambda float8 DEFAULT 0.5, theta integer DEFAULT NULL) RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_lp_norm(text, text, integer, float8, integer) IS
	'the normalized lambda-pruned kernel of two texts as given; theta is 3n if NULL';

CREATE FUNCTION ssk_similarity(s text, t text, kernel ssk_kernel DEFAULT 'auto') RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_similarity(text, text, ssk_kernel) IS
	'the value of a kernel for two texts';

CREATE FUNCTION ssk_similar(s text, t text, threshold float8, kernel ssk_kernel DEFAULT 'auto') RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_similar(text, text, float8, ssk_kernel) IS
	'whether the similarity of two texts reaches a threshold; can use an index';

CREATE FUNCTION ssk_clean(s text, kernel ssk_kernel DEFAULT 'auto') RETURNS text
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_clean(text, ssk_kernel) IS
	'a text as a kernel sees it';

CREATE TYPE ssk_probe;

CREATE FUNCTION ssk_probe_in(source cstring) RETURNS ssk_probe
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_probe_in(cstring) IS
	'reads the text form of an ssk_probe';

CREATE FUNCTION ssk_probe_out(value ssk_probe) RETURNS cstring
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_probe_out(ssk_probe) IS
	'writes the text form of an ssk_probe';

CREATE FUNCTION ssk_probe_recv(message internal) RETURNS ssk_probe
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_probe_recv(internal) IS
	'reads the binary form of an ssk_probe';

CREATE FUNCTION ssk_probe_send(value ssk_probe) RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_probe_send(ssk_probe) IS
	'writes the binary form of an ssk_probe';

CREATE TYPE ssk_probe (
	INPUT = ssk_probe_in, OUTPUT = ssk_probe_out, RECEIVE = ssk_probe_recv, SEND = ssk_probe_send,
	INTERNALLENGTH = VARIABLE, STORAGE = extended
);
COMMENT ON TYPE ssk_probe IS 'a text to compare with, and the kernel to compare by';

CREATE FUNCTION ssk_query(t text, kernel ssk_kernel DEFAULT 'auto') RETURNS ssk_probe
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_query(text, ssk_kernel) IS
	'joins a text and a kernel for the operator <~>';

CREATE FUNCTION ssk_distance(s text, t text) RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_distance(text, text) IS
	'1 minus the similarity of two texts under auto';
CREATE OPERATOR <~> (LEFTARG = text, RIGHTARG = text, FUNCTION = ssk_distance, COMMUTATOR = <~>);
COMMENT ON OPERATOR <~> (text, text) IS '1 minus the similarity of two texts under auto';

CREATE FUNCTION ssk_distance(s text, probe ssk_probe) RETURNS float8
	AS 'MODULE_PATHNAME', 'ssk_probe_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 25;
COMMENT ON FUNCTION ssk_distance(text, ssk_probe) IS
	'1 minus the similarity of a text to a probe''s, under the probe''s kernel';
CREATE OPERATOR <~> (LEFTARG = text, RIGHTARG = ssk_probe, FUNCTION = ssk_distance);
COMMENT ON OPERATOR <~> (text, ssk_probe) IS
	'1 minus the similarity of a text to a probe''s, under the probe''s kernel';

CREATE FUNCTION ssk_explain(
	s text, t text, kernel ssk_kernel DEFAULT 'auto', top integer DEFAULT 10
) RETURNS TABLE (subsequence text, contribution float8)
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION ssk_explain(text, text, ssk_kernel, integer) IS
	'the subsequences that add most to the similarity of two texts; all if top is NULL';

-- Gram matrices. The order of its rows is part of the result, so ssk_gram has no combine function.

CREATE FUNCTION ssk_gram_step(state internal, body text) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_gram_step(internal, text) IS
	'adds a row to ssk_gram';

CREATE FUNCTION ssk_gram_step(state internal, body text, kernel ssk_kernel) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_gram_step(internal, text, ssk_kernel) IS
	'adds a row to ssk_gram';

CREATE FUNCTION ssk_gram_final(state internal) RETURNS float8[]
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_gram_final(internal) IS
	'finishes ssk_gram';

CREATE AGGREGATE ssk_gram(body text) (
	STYPE = internal, SFUNC = ssk_gram_step, FINALFUNC = ssk_gram_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ssk_gram(text) IS
	'the matrix of kernel values of all texts; the default kernel is span';

CREATE AGGREGATE ssk_gram(body text, kernel ssk_kernel) (
	STYPE = internal, SFUNC = ssk_gram_step, FINALFUNC = ssk_gram_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ssk_gram(text, ssk_kernel) IS
	'the matrix of kernel values of all texts; the default kernel is span';

CREATE FUNCTION ssk_gram_rows(
	query text, columns_query text DEFAULT NULL, kernel ssk_kernel DEFAULT 'span'
) RETURNS TABLE (id bigint, k float8[])
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE CALLED ON NULL INPUT PARALLEL UNSAFE;
COMMENT ON FUNCTION ssk_gram_rows(text, text, ssk_kernel) IS
	'a square or rectangular matrix of kernel values, row by row';

-- Inverse document frequencies

CREATE FUNCTION ssk_idf_step(state internal, body text) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_idf_step(internal, text) IS
	'adds a row to ssk_idf';

CREATE FUNCTION ssk_idf_step(state internal, body text, kernel ssk_kernel) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_idf_step(internal, text, ssk_kernel) IS
	'adds a row to ssk_idf';

CREATE FUNCTION ssk_idf_combine(state internal, other internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_idf_combine(internal, internal) IS
	'merges two states of ssk_idf';

CREATE FUNCTION ssk_idf_serialize(state internal) RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_idf_serialize(internal) IS
	'writes a state of ssk_idf';

CREATE FUNCTION ssk_idf_deserialize(bytes bytea, unused internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_idf_deserialize(bytea, internal) IS
	'reads a state of ssk_idf';

CREATE FUNCTION ssk_idf_final(state internal) RETURNS ssk_kernel
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_idf_final(internal) IS
	'finishes ssk_idf';

CREATE AGGREGATE ssk_idf(body text) (
	STYPE = internal, SFUNC = ssk_idf_step, FINALFUNC = ssk_idf_final, PARALLEL = SAFE,
	COMBINEFUNC = ssk_idf_combine,
	SERIALFUNC = ssk_idf_serialize, DESERIALFUNC = ssk_idf_deserialize
);
COMMENT ON AGGREGATE ssk_idf(text) IS
	'a kernel with idf weights fitted to these texts; the default kernel is span';

CREATE AGGREGATE ssk_idf(body text, kernel ssk_kernel) (
	STYPE = internal, SFUNC = ssk_idf_step, FINALFUNC = ssk_idf_final, PARALLEL = SAFE,
	COMBINEFUNC = ssk_idf_combine,
	SERIALFUNC = ssk_idf_serialize, DESERIALFUNC = ssk_idf_deserialize
);
COMMENT ON AGGREGATE ssk_idf(text, ssk_kernel) IS
	'a kernel with idf weights fitted to these texts; the default kernel is span';

-- Judging scores

CREATE FUNCTION ssk_auc_step(state internal, score float8, truth boolean) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_auc_step(internal, float8, boolean) IS
	'adds a row to ssk_auc';

CREATE FUNCTION ssk_auc_combine(state internal, other internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_auc_combine(internal, internal) IS
	'merges two states of ssk_auc';

CREATE FUNCTION ssk_auc_serialize(state internal) RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_auc_serialize(internal) IS
	'writes a state of ssk_auc';

CREATE FUNCTION ssk_auc_deserialize(bytes bytea, unused internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_auc_deserialize(bytea, internal) IS
	'reads a state of ssk_auc';

CREATE FUNCTION ssk_auc_final(state internal) RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_auc_final(internal) IS
	'finishes ssk_auc';

CREATE AGGREGATE ssk_auc(score float8, truth boolean) (
	STYPE = internal, SFUNC = ssk_auc_step, FINALFUNC = ssk_auc_final, PARALLEL = SAFE,
	COMBINEFUNC = ssk_auc_combine,
	SERIALFUNC = ssk_auc_serialize, DESERIALFUNC = ssk_auc_deserialize
);
COMMENT ON AGGREGATE ssk_auc(float8, boolean) IS
	'the area under the ROC curve';

CREATE FUNCTION ssk_roc(
	query text
) RETURNS TABLE (threshold float8, recall float8, false_positive_rate float8, ppv float8, f1 float8)
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE CALLED ON NULL INPUT PARALLEL UNSAFE;
COMMENT ON FUNCTION ssk_roc(text) IS
	'the ROC curve, with precision and F1, of a query that returns (score, truth)';

-- Judging predictions. A label's cast to text can depend on settings, as a date's does.

CREATE FUNCTION ssk_metrics_step(state internal, actual "any", predicted "any") RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_metrics_step(internal, "any", "any") IS
	'adds a row to ssk_metrics';

CREATE FUNCTION ssk_metrics_combine(state internal, other internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE CALLED ON NULL INPUT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_metrics_combine(internal, internal) IS
	'merges two states of ssk_metrics';

CREATE FUNCTION ssk_metrics_serialize(state internal) RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_metrics_serialize(internal) IS
	'writes a state of ssk_metrics';

CREATE FUNCTION ssk_metrics_deserialize(bytes bytea, unused internal) RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_metrics_deserialize(bytea, internal) IS
	'reads a state of ssk_metrics';

CREATE FUNCTION ssk_metrics_final(state internal) RETURNS jsonb
	AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_metrics_final(internal) IS
	'finishes ssk_metrics';

CREATE AGGREGATE ssk_metrics(actual "any", predicted "any") (
	STYPE = internal, SFUNC = ssk_metrics_step, FINALFUNC = ssk_metrics_final, PARALLEL = SAFE,
	COMBINEFUNC = ssk_metrics_combine,
	SERIALFUNC = ssk_metrics_serialize, DESERIALFUNC = ssk_metrics_deserialize
);
COMMENT ON AGGREGATE ssk_metrics("any", "any") IS
	'accuracy, macro F1, and precision, recall, F1 and confusion counts by label';

-- Finding duplicates. The joins only read, hence STABLE; their queries can call
-- any function, hence PARALLEL UNSAFE. All of these start workers of their own.

CREATE FUNCTION ssk_pairs(query text, threshold float8, kernel ssk_kernel DEFAULT 'auto',
		part integer DEFAULT 1, parts integer DEFAULT 1)
	RETURNS TABLE (left_id bigint, right_id bigint, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_pairs(text, float8, ssk_kernel, integer, integer) IS
	'every pair of rows of a query (id, text [, block]) at or over a similarity';

CREATE FUNCTION ssk_pairs_as(id_type anyelement, query text, threshold float8,
		kernel ssk_kernel DEFAULT 'auto', part integer DEFAULT 1, parts integer DEFAULT 1)
	RETURNS TABLE (left_id anyelement, right_id anyelement, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_pairs_as(anyelement, text, float8, ssk_kernel, integer, integer) IS
	'ssk_pairs for ids of the first argument''s type';

CREATE FUNCTION ssk_join(left_query text, right_query text, threshold float8 DEFAULT NULL,
		top integer DEFAULT NULL, kernel ssk_kernel DEFAULT 'auto')
	RETURNS TABLE (left_id bigint, right_id bigint, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_join(text, text, float8, integer, ssk_kernel) IS
	'for each row of one query (id, text [, block]), the similar or the best rows of another';

CREATE FUNCTION ssk_join_as(id_type anyelement, left_query text, right_query text,
		threshold float8 DEFAULT NULL, top integer DEFAULT NULL, kernel ssk_kernel DEFAULT 'auto')
	RETURNS TABLE (left_id anyelement, right_id anyelement, similarity float8)
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE CALLED ON NULL INPUT PARALLEL UNSAFE COST 1000;

COMMENT ON FUNCTION ssk_join_as(anyelement, text, text, float8, integer, ssk_kernel) IS
	'ssk_join for ids of the first argument''s type';

CREATE FUNCTION ssk_cluster(body text, threshold float8, kernel ssk_kernel DEFAULT 'auto')
	RETURNS bigint
	AS 'MODULE_PATHNAME' LANGUAGE C WINDOW IMMUTABLE CALLED ON NULL INPUT PARALLEL RESTRICTED
	COST 1000;

COMMENT ON FUNCTION ssk_cluster(text, float8, ssk_kernel) IS
	'the number of the row''s cluster: the rows that chains of similar texts connect';

CREATE FUNCTION ssk_redundant(body text, threshold float8, kernel ssk_kernel DEFAULT 'auto')
	RETURNS boolean
	AS 'MODULE_PATHNAME' LANGUAGE C WINDOW IMMUTABLE CALLED ON NULL INPUT PARALLEL RESTRICTED
	COST 1000;

COMMENT ON FUNCTION ssk_redundant(text, float8, ssk_kernel) IS
	'whether the row is similar to an earlier row that is not itself redundant';

-- The type ssk_model, and the functions that apply a model or look into it.

CREATE TYPE ssk_model;

CREATE FUNCTION ssk_model_in(source cstring)
	RETURNS ssk_model
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_model_in(cstring) IS
	'reads and checks the text form of a model';

CREATE FUNCTION ssk_model_out(model ssk_model)
	RETURNS cstring
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_model_out(ssk_model) IS
	'the text form of a model';

CREATE FUNCTION ssk_model_recv(message internal)
	RETURNS ssk_model
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_model_recv(internal) IS
	'reads and checks the binary form of a model';

CREATE FUNCTION ssk_model_send(model ssk_model)
	RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_model_send(ssk_model) IS
	'the binary form of a model';

CREATE TYPE ssk_model (
	INPUT = ssk_model_in, OUTPUT = ssk_model_out, RECEIVE = ssk_model_recv, SEND = ssk_model_send,
	INTERNALLENGTH = VARIABLE, STORAGE = external);
COMMENT ON TYPE ssk_model IS 'a trained classifier, regression or one-class model';

CREATE FUNCTION ssk_model_info(model ssk_model)
	RETURNS jsonb
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_model_info(ssk_model) IS
	'how a model was trained: its kernel, labels, rows, solver and options';

CREATE FUNCTION ssk_predict(model ssk_model, body text)
	RETURNS text
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_predict(ssk_model, text) IS
	'the label that a model gives a text; for one class, ''true'' if the text is typical';

CREATE FUNCTION ssk_score(model ssk_model, body text)
	RETURNS float8
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ssk_score(ssk_model, text) IS
	'the decision value, positive for the label that is last in byte order; or the regression estimate';

CREATE FUNCTION ssk_scores(model ssk_model, body text)
	RETURNS TABLE (label text, score float8, probability float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 300 ROWS 3;
COMMENT ON FUNCTION ssk_scores(ssk_model, text) IS
	'each label''s score and, if trained for, its probability; the predicted label first';

CREATE FUNCTION ssk_explain_prediction(model ssk_model, body text, top integer DEFAULT 10)
	RETURNS TABLE (label text, subsequence text, contribution float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 5000 ROWS 10;
COMMENT ON FUNCTION ssk_explain_prediction(ssk_model, text, integer) IS
	'the subsequences of a text that count most for its predicted label';

CREATE FUNCTION ssk_features(model ssk_model, top integer DEFAULT 20)
	RETURNS TABLE (label text, subsequence text, weight float8)
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100000 ROWS 40;
COMMENT ON FUNCTION ssk_features(ssk_model, integer) IS
	'the subsequences that speak most for each of a model''s labels';

-- The training aggregates. Aggregates have no default arguments, so each comes in three forms.

CREATE FUNCTION ssk_train_final(state internal)
	RETURNS ssk_model
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_train_final(internal) IS
	'trains a model on the rows that an aggregate has gathered';

CREATE FUNCTION ssk_train_combine(state internal, other internal)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ssk_train_combine(internal, internal) IS
	'joins two sets of training rows';

CREATE FUNCTION ssk_train_serialize(state internal)
	RETURNS bytea
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_train_serialize(internal) IS
	'packs training rows for another process';

CREATE FUNCTION ssk_train_deserialize(packed bytea, unused internal)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ssk_train_deserialize(bytea, internal) IS
	'unpacks training rows from another process';

CREATE FUNCTION ssk_train_step(state internal, body text, label "any")
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_step(internal, text, "any") IS
	'gathers a row for ssk_train';
CREATE AGGREGATE ssk_train(body text, label "any") (
	SFUNC = ssk_train_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train(text, "any") IS
	'trains a classifier, with the kernel span';

CREATE FUNCTION ssk_train_step(state internal, body text, label "any", kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_step(internal, text, "any", ssk_kernel) IS
	'gathers a row for ssk_train';
CREATE AGGREGATE ssk_train(body text, label "any", kernel ssk_kernel) (
	SFUNC = ssk_train_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train(text, "any", ssk_kernel) IS
	'trains a classifier, with a kernel';

CREATE FUNCTION ssk_train_step(state internal, body text, label "any", kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_step(internal, text, "any", ssk_kernel, jsonb) IS
	'gathers a row for ssk_train';
CREATE AGGREGATE ssk_train(body text, label "any", kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train(text, "any", ssk_kernel, jsonb) IS
	'trains a classifier, with a kernel and options';

CREATE FUNCTION ssk_train_regression_step(state internal, body text, target float8)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_regression_step(internal, text, float8) IS
	'gathers a row for ssk_train_regression';
CREATE AGGREGATE ssk_train_regression(body text, target float8) (
	SFUNC = ssk_train_regression_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_regression(text, float8) IS
	'trains a regression, with the kernel span';

CREATE FUNCTION ssk_train_regression_step(state internal, body text, target float8, kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_regression_step(internal, text, float8, ssk_kernel) IS
	'gathers a row for ssk_train_regression';
CREATE AGGREGATE ssk_train_regression(body text, target float8, kernel ssk_kernel) (
	SFUNC = ssk_train_regression_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_regression(text, float8, ssk_kernel) IS
	'trains a regression, with a kernel';

CREATE FUNCTION ssk_train_regression_step(state internal, body text, target float8, kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_regression_step(internal, text, float8, ssk_kernel, jsonb) IS
	'gathers a row for ssk_train_regression';
CREATE AGGREGATE ssk_train_regression(body text, target float8, kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_regression_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_regression(text, float8, ssk_kernel, jsonb) IS
	'trains a regression, with a kernel and options';

CREATE FUNCTION ssk_train_one_class_step(state internal, body text)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_one_class_step(internal, text) IS
	'gathers a row for ssk_train_one_class';
CREATE AGGREGATE ssk_train_one_class(body text) (
	SFUNC = ssk_train_one_class_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_one_class(text) IS
	'trains a model of typical texts, with the kernel span';

CREATE FUNCTION ssk_train_one_class_step(state internal, body text, kernel ssk_kernel)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_one_class_step(internal, text, ssk_kernel) IS
	'gathers a row for ssk_train_one_class';
CREATE AGGREGATE ssk_train_one_class(body text, kernel ssk_kernel) (
	SFUNC = ssk_train_one_class_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_one_class(text, ssk_kernel) IS
	'trains a model of typical texts, with a kernel';

CREATE FUNCTION ssk_train_one_class_step(state internal, body text, kernel ssk_kernel, options jsonb)
	RETURNS internal
	AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ssk_train_one_class_step(internal, text, ssk_kernel, jsonb) IS
	'gathers a row for ssk_train_one_class';
CREATE AGGREGATE ssk_train_one_class(body text, kernel ssk_kernel, options jsonb) (
	SFUNC = ssk_train_one_class_step, STYPE = internal, SSPACE = 65536, FINALFUNC = ssk_train_final,
	COMBINEFUNC = ssk_train_combine, SERIALFUNC = ssk_train_serialize,
	DESERIALFUNC = ssk_train_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE ssk_train_one_class(text, ssk_kernel, jsonb) IS
	'trains a model of typical texts, with a kernel and options';

-- Cross-validation.

CREATE FUNCTION ssk_cross_validate(query text, kernels ssk_kernel[] DEFAULT NULL,
		costs float8[] DEFAULT '{1}', folds integer DEFAULT 5, options jsonb DEFAULT '{}')
	RETURNS TABLE (kernel ssk_kernel, cost float8, accuracy float8, macro_f1 float8, seconds float8)
	AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION ssk_cross_validate(text, ssk_kernel[], float8[], integer, jsonb) IS
	'the accuracy of each kernel and cost on a query of (text, label), best first';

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

-- Knowing a job's cost beforehand

CREATE FUNCTION ssk_estimate(
	task text, query text, kernel ssk_kernel DEFAULT NULL, threshold float8 DEFAULT NULL,
	OUT input_rows bigint, OUT seconds float8, OUT bytes bigint, OUT pairs bigint
) AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE CALLED ON NULL INPUT PARALLEL UNSAFE;
COMMENT ON FUNCTION ssk_estimate(text, text, ssk_kernel, float8) IS
	'predicts the time and memory of the task gram, pairs or train from a sample of a query''s rows';
