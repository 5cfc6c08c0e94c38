-- The functions of a text and a phrase. test/c/test_passages.c checks their values at large.
\ir lib/support.sql
SELECT * FROM no_plan();

SELECT is((SELECT (substr(body, start, length), similarity)::text FROM ssk_phrase_match(body, phrase)), (found, score)::text, description)
FROM (VALUES
	('Acme Wireless Keyboard', 'wireless', 'Wireless', 1, 'a whole word gives 1'),
	('Acme Wireless Keyboard', 'wireless keyb', 'Wireless Keyb', 0.9375, 'a prefix a little less'),
	('Keys, key, KEY', 'key', 'key', 1, 'the first whole word wins'),
	('...“Große” Straße!', 'grosse strasse', 'Große” Straße', 1, 'the place is in the text as given'),
	(U&'un cafe\0301 noir', 'café', U&'cafe\0301', 1, 'with its marks'),
	('plan b', 'B', 'b', 1, 'one character'),
	('an HP printer', 'hp', 'HP', 1, 'two'),
	('今天的天气很好', '天气', '天气', 1, 'each Chinese character is a word'),
	('#sql $100', '100', '100', 1, 'and so is a symbol'),
	(':-) ?', '?', '?', 1, 'punctuation alone can be found')) v(body, phrase, found, score, description);
SELECT is(ssk_phrase_similarity('an Acme wireless keyboard', 'wirless'), ssk_similarity('wireless', 'wirless'),
		  'a mistyped word scores as it does alone');
SELECT cmp_ok(ssk_phrase_similarity('monkey', 'key'), '<', 0.7::float8, 'a passage does not start inside a word');
SELECT is(ssk_phrase_similarity(body, 'kernel methods', 'word'), 1::float8, 'another kernel'),
	   is(body <~>> 'kernal', 1 - ssk_phrase_similarity(body, 'kernal'), '<~>> is 1 minus it'),
	   is(body <~>> ssk_query('kernal', 'lp'), 1 - ssk_phrase_similarity(body, 'kernal', 'lp'), 'and follows ssk_query'),
	   ok(ssk_phrase_similar(body, 'kernal', s) AND NOT ssk_phrase_similar(body, 'kernal', s * (1 + 3e-16)),
		  'ssk_phrase_similar holds at the exact value and not above')
FROM (VALUES ('On methods, kernel style')) v(body), ssk_phrase_similarity(body, 'kernal') s \g (format=unaligned fieldsep='\n')

SELECT is(start, 60002, 'a phrase is found deep in a document')
FROM random_text(1, 60000, 'etaoinshrdlu  ') filler, ssk_phrase_match(filler || ' Quick brown fox ' || filler, 'quick brwn fox');

SELECT is(ARRAY[ssk_phrase_similarity('', ''), ssk_phrase_similarity('a', ' '), ssk_phrase_similarity(' ', 'a')], '{0, 0, 0}', 'blanks give 0');
SELECT is_empty($$SELECT m.* FROM (VALUES ('abc', 'xyz'), ('a b', 'z'), ('', ''), (NULL, 'a'), ('a', NULL)) v(b, p), ssk_phrase_match(b, p) m$$,
				'no row at 0, or for NULL');
SELECT is(array_agg(ssk_phrase_similarity('one two', phrase, kernel::ssk_kernel)),
		  ARRAY[ssk_phrase_similarity('one two', 'twa'), ssk_phrase_similarity('one two', 'onne'),
				ssk_phrase_similarity('one two', 'onne', 'span'), ssk_phrase_similarity('one two', 'twa')],
		  'a call site may change its phrase and kernel')
FROM (VALUES ('twa', 'auto'), ('onne', 'auto'), ('onne', 'span'), ('twa', 'auto')) v(phrase, kernel);

SELECT refuses(format('SELECT %s', call), state, pattern) FROM (VALUES
	($$ssk_phrase_similar('confidential', 'b', 0)$$, '22023', 'threshold of ssk_phrase_similar'),
	($$ssk_phrase_similarity('confidential', 'b', 'span(normalized=false)')$$, '22023', 'normalized'),
	($$ssk_phrase_match('confidential', 'b', 'auto(idf=true)')$$, '22023', 'idf.*HINT: .*ssk_idf'),
	($$ssk_phrase_similarity('a', repeat('confidential', 1000))$$, '54000', 'phrase.*10000.*HINT: \w'),
	($$ssk_phrase_similarity(repeat('confidential ', 10000), repeat('a', 9000), 'span')$$, '54000', 'steps')) v(call, state, pattern);

SELECT * FROM finish();
