-- The rows and indexes whose files are *_index.gz. None of them may change.
CREATE UNLOGGED TABLE indexed (id int, body text);
INSERT INTO indexed VALUES (1, '三〇一室'), (2, '三〇〇一室'), (3, U&'ฉัน\200Bกิน\200Bข้าว'), (4, 'ฉัน กิน ข้าว'), (5, NULL),
	(6, ''), (7, 'Crème brûlée, with cream'), (8, 'creme brulee with cream'), (9, repeat('a text in two pieces ', 90)), (10, 'b');
CREATE INDEX auto_index ON indexed USING ssk (body);
CREATE INDEX word_index ON indexed USING ssk (body) WITH (kernel = 'word');
CREATE INDEX words_index ON indexed USING ssk (body) WITH (kernel = 'ngram(n=2, clean=words)');
CREATE INDEX ngram_index ON indexed USING ssk (body) WITH (kernel = 'ngram');
CREATE INDEX span_index ON indexed USING ssk (body) WITH (kernel = 'span');
