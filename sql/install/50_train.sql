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
	'trains a classifier';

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
	'trains a regression';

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
	'trains a model of typical texts';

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
