-- @since 8.0
SET binlog_format = STATEMENT;
SET @s = _latin1 X'E927' COLLATE latin1_german2_ci, @b = X'00FF', @e = '', @r = 0.1e0, @tiny = -4.9e-324, @n = NULL;
SET @i = -9223372036854775808, @u = CAST(5 AS UNSIGNED), @d = -12345678901234567890.1230, @w = CAST(7 AS DECIMAL(3));
SET @`odd ``é` = 1;
CREATE TABLE t AS SELECT @s s, @b b, @e e, @r r, @tiny tiny, @n n, @i i, @u u, @d d, @w w, @`odd ``é` odd;
