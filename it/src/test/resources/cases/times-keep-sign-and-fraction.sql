CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, p6 TIME(6), p5 TIME(5), p4 TIME(4), p3 TIME(3), p2 TIME(2), p1 TIME(1), p0 TIME);
INSERT INTO t (p6) VALUES ('00:00:00'), ('-00:00:00.000001'), ('-00:00:00.01'), ('-00:00:00.5'), ('-00:00:01'),
  ('-00:00:59.999999'), ('-01:02:03.456789'), ('-838:59:59'), ('838:59:59'), ('-838:59:58.25'), ('24:00:00.000256'), (NULL);
UPDATE t SET p5 = p6, p4 = p6, p3 = p6, p2 = p6, p1 = p6, p0 = p6;
CREATE TABLE keyless (p6 TIME(6), p3 TIME(3), p1 TIME(1), n INT);
INSERT INTO keyless SELECT p6, p3, p1, id FROM t;
DELETE FROM keyless WHERE n % 2 = 0;
CREATE TABLE keyed (k TIME(2) PRIMARY KEY, n INT);
INSERT INTO keyed VALUES ('-00:00:00.25', 1), ('00:00:00.25', 2);
DELETE FROM keyed WHERE n = 1;
