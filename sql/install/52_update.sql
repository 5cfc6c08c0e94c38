-- Learning more rows.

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
