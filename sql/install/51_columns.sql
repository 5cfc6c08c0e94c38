-- Training and scoring on several columns, as an array.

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
