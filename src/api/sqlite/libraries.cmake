rondo_link(sqlite3)
