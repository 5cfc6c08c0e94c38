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
