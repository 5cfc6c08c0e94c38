-- Cross-validation.

CREATE FUNCTION ssk_cross_validate(query text, kernels ssk_kernel[] DEFAULT NULL,
		costs float8[] DEFAULT NULL, folds integer DEFAULT 5, options jsonb DEFAULT '{}')
	RETURNS TABLE (kernel ssk_kernel, cost float8, accuracy float8, macro_f1 float8, seconds float8)
	AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION ssk_cross_validate(text, ssk_kernel[], float8[], integer, jsonb) IS
	'the accuracy of each kernel and cost on a query of (text, label), best first';

CREATE FUNCTION ssk_cross_validate_regression(query text, kernels ssk_kernel[] DEFAULT NULL,
		costs float8[] DEFAULT NULL, folds integer DEFAULT 5, options jsonb DEFAULT '{}')
	RETURNS TABLE (kernel ssk_kernel, cost float8, rmse float8, correlation float8, seconds float8)
	AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION ssk_cross_validate_regression(text, ssk_kernel[], float8[], integer, jsonb) IS
	'the error of each kernel and cost on a query of (text, target), best first';
