#!/bin/bash
# Models agree with what libsvm's and liblinear's own tools make of the same input.
source test/scripts/lib/tap.sh

sql <test/scripts/lib/topics.sql
sql <<'SQL'
-- The normalized features of span, from its definition.
CREATE TABLE features AS
WITH raw AS (
	SELECT id, substr(body, i, 1) || substr(body, j, 1) || substr(body, k, 1) AS feature,
		sum(0.5::float8 ^ (k - i)) AS weight
	FROM topics, generate_series(1, length(body)) i, generate_series(i + 1, i + 4) j,
		generate_series(j + 1, least(i + 5, length(body))) k
	GROUP BY 1, 2)
SELECT id, dense_rank() OVER (ORDER BY feature) AS index,
	weight / sqrt(sum(weight ^ 2) OVER (PARTITION BY id)) AS value
FROM raw;
CREATE TABLE vectors AS
SELECT id, string_agg(index || ':' || value, ' ' ORDER BY index) AS line FROM features GROUP BY id;
CREATE TABLE models (model ssk_model);
SQL

# The tools get the rows in the order that ssk sorts them in: by target, then text.
# write_matrix KERNEL TARGET
write_matrix() {
	local part
	for part in train test; do
		sql "WITH training AS (SELECT *, row_number() OVER (ORDER BY $2, body) AS serial
							   FROM topics WHERE is_training)
			 SELECT ($2) || ' 0:' || row_number() OVER w || ' ' ||
				 (SELECT string_agg(serial || ':' || ssk_similarity(r.body, c.body, '$1'), ' '
									ORDER BY serial) FROM training c)
			 FROM topics r WHERE is_training = ('$part' = 'train')
			 WINDOW w AS (ORDER BY CASE WHEN is_training THEN $2 ELSE id END, body)" >"$SCRATCH/$part"
	done
}

# write_vectors TARGET [ORDER]
write_vectors() {
	local rows="SELECT ($1) || ' ' || line FROM topics JOIN vectors USING (id)"
	sql "$rows WHERE is_training ORDER BY ${2:-$1}, body" >"$SCRATCH/train"
	sql "$rows WHERE NOT is_training ORDER BY id" >"$SCRATCH/test"
}

train() {
	sql 'TRUNCATE models' "INSERT INTO models SELECT $1 FROM topics WHERE is_training"
}

# tool LIBRARY OPTION...: trains.
tool() {
	"$1-train" -q "${@:2}" "$SCRATCH/train" "$SCRATCH/model"
}

# predictions LIBRARY OPTION...
predictions() {
	"$1-predict" -q "${@:2}" "$SCRATCH/test" "$SCRATCH/model" "$SCRATCH/output"
	grep -v '^labels' "$SCRATCH/output"
}

# The tools print decision values only for regression, so the model is passed off as one.
decisions() {
	sed -i 's/^svm_type .*/svm_type epsilon_svr/; s/^solver_type .*/solver_type L2R_L1LOSS_SVR_DUAL/' \
		"$SCRATCH/model"
	predictions "$1"
}

# agrees DESCRIPTION TOLERANCE EXPRESSION EXPECTED: the numbers for each test row.
agrees() {
	local worst
	worst=$(sql "SELECT count(*) || ' ' || max(abs(ours - theirs))
				 FROM unnest((SELECT array_agg(x::float8 ORDER BY id, place)
							  FROM models, topics, unnest($3) WITH ORDINALITY o(x, place)
							  WHERE NOT is_training),
							 regexp_split_to_array('$4', '\s+')::float8[]) u(ours, theirs)
				 HAVING count(ours) = count(theirs)")
	ok "$1 (values and worst difference: $worst)" \
		awk "BEGIN { exit !(${worst% *} >= 50 && ${worst#* } <= $2) }"
}

score='ARRAY[ssk_score(model, body)]'
chances='ARRAY(SELECT probability FROM ssk_scores(model, body) ORDER BY label)'
is_music="CASE WHEN label = 'music' THEN 1 ELSE -1 END"
number="array_position('{food,music,weather}', label)"
predicted="ARRAY[array_position('{food,music,weather}', ssk_predict(model, body))]"

# Rounding can send the solver down another path, to within its own tolerance of 0.001.
close=0.003

for kernel in span lp ssk 'ssk(n=4)' 'ngram(n=1..4, binary=true)' word 'distinct(n=2)' \
	'distinct(n=all)' 'lp(n=4, theta=30)' 'span(n=2..3, normalized=false)' 'word(n=1..2) + 0.5 * ssk(n=4)'; do
	write_matrix "$kernel" "$is_music"
	tool svm -t 4
	train "ssk_train(body, label = 'music', '$kernel')"
	agrees "libsvm's decision values, $kernel" $close "$score" "$(decisions svm)"
done

write_matrix span "$is_music"
tool svm -t 4 -c 0.3 -w1 4 -w-1 0.5
train "ssk_train(body, label = 'music', 'span',
	   '{\"cost\": 0.3, \"class_weight\": {\"true\": 4, \"false\": 0.5}}')"
agrees "libsvm's cost and class weights" $close "$score" "$(decisions svm)"

read -r positive negative < <(sql "SELECT count(*) / 2.0 / count(*) FILTER (WHERE label = 'music') || ' ' ||
	count(*) / 2.0 / count(*) FILTER (WHERE label <> 'music') FROM topics WHERE is_training")
tool svm -t 4 -w1 "$positive" -w-1 "$negative"
train "ssk_train(body, label = 'music', 'span', '{\"class_weight\": \"balanced\"}')"
rho=$(sed -n 's/^rho //p' "$SCRATCH/model")
agrees "balanced class weights, but for the intercept" $close \
	"ARRAY[ssk_score(model, body) - ssk_score(model, '') - ($rho)]" "$(decisions svm)"

for kernel in span 'ssk(n=4)'; do
	write_matrix "$kernel" "$number"
	tool svm -t 4 -b 1
	train "ssk_train(body, label, '$kernel', '{\"probability\": true}')"
	agrees "libsvm's votes among three classes, $kernel" 0 "$predicted" "$(predictions svm)"
	agrees "  with about libsvm's probabilities" 0.25 "$chances" \
		"$(predictions svm -b 1 | cut -d' ' -f2-)"
done

six="$number * 2 + pick(2, id)"
write_matrix span "$six"
tool svm -t 4
train "ssk_train(body, $six, 'span', '{\"solver\": \"libsvm\"}')"
agrees "libsvm's votes among six classes, if asked for by name" 0 'ARRAY[ssk_predict(model, body)]' \
	"$(predictions svm)"

sed -i -E 's/^[^5] /-1 /; s/^5 /1 /' "$SCRATCH/train"
tool svm -t 4 -w1 2
train "ssk_train(body, $six, 'span', '{\"class_weight\": {\"5\": 2}}')"
agrees "otherwise, one of six against the rest" $close \
	"ARRAY(SELECT score FROM ssk_scores(model, body) s WHERE s.label = '5')" "$(decisions svm)"

write_matrix span target
tool svm -t 4 -s 3 -c 10 -p 0.5
train "ssk_train_regression(body, target, 'span', '{\"cost\": 10, \"epsilon\": 0.5}')"
agrees "libsvm's regression, whose tolerance is in the targets' spread" 0.02 "$score" "$(predictions svm)"

write_matrix span 'id * 0'
tool svm -t 4 -s 2 -n 0.2
train "ssk_train_one_class(body, 'span', '{\"nu\": 0.2}')"
agrees "libsvm's verdicts on one class" 0 \
	"ARRAY[CASE ssk_predict(model, body) WHEN 'true' THEN 1 WHEN 'false' THEN -1 END]" "$(predictions svm)"
agrees "libsvm's decision values on one class" $close "$score" "$(decisions svm)"

# Its weights are kept in 16 bits.
rounded=1e-4
linear='"solver": "liblinear"'
write_vectors "$is_music"
tool liblinear -s 3 -B 1 -c 2 -w1 3 -w-1 0.5
train "ssk_train(body, label = 'music', 'span',
	   '{$linear, \"cost\": 2, \"class_weight\": {\"true\": 3, \"false\": 0.5}}')"
agrees "liblinear's decision values" $rounded "$score" "$(decisions liblinear)"

tool liblinear -s 1 -B 1 -c 2 -e 0.4
train "ssk_train(body, label = 'music', 'span', '{\"loss\": \"squared\", \"cost\": 2}')"
agrees "liblinear's squared loss" $rounded "$score" "$(decisions liblinear)"

train "ssk_train(body, label, 'span', '{$linear}')"
for label in food music weather; do
	write_vectors "CASE WHEN label = '$label' THEN 1 ELSE -1 END" label
	tool liblinear -s 3 -B 1
	agrees "liblinear's $label against the rest" $rounded \
		"ARRAY(SELECT score FROM ssk_scores(model, body) s WHERE s.label = '$label')" \
		"$(decisions liblinear)"
done
write_vectors "$number"
tool liblinear -s 3 -B 1
agrees "liblinear's choice among three classes" 0 "$predicted" "$(predictions liblinear)"

median=$(sql "SELECT target FROM topics WHERE is_training ORDER BY 1 OFFSET 75 LIMIT 1")
write_vectors "target - $median"
tool liblinear -s 13 -B 1 -c 10 -p 0.5
train "ssk_train_regression(body, target, 'span', '{$linear, \"cost\": 10, \"epsilon\": 0.5}')"
agrees "liblinear's regression, from the median" 1e-3 "ARRAY[ssk_score(model, body) - $median]" \
	"$(predictions liblinear)"

done_testing
