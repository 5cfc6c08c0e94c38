-- Knowing a job's cost beforehand

CREATE FUNCTION ssk_estimate(
	task text, query text, kernel ssk_kernel DEFAULT NULL, threshold float8 DEFAULT NULL,
	right_query text DEFAULT NULL, recall float8 DEFAULT 1,
	OUT input_rows bigint, OUT seconds float8, OUT bytes bigint, OUT pairs bigint
) AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE CALLED ON NULL INPUT PARALLEL UNSAFE;
COMMENT ON FUNCTION ssk_estimate(text, text, ssk_kernel, float8, text, float8) IS
	'predicts the time and memory of the task gram, pairs, join, dedupe, link or train from a sample of a query''s rows';
