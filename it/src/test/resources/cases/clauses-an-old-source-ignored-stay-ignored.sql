-- Sources below 9.0 ignore an inline REFERENCES, and those below 8.0.16 ignore CHECK.
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE t (CHECK (id > 0), id INT PRIMARY KEY REFERENCES parent (id) ON DELETE CASCADE, n INT CHECK (n > 0));
ALTER TABLE t ADD CONSTRAINT small CHECK (n < 9), ADD p INT REFERENCES parent (id);
ALTER TABLE t ADD CHECK (n <> 5);
