rondo_link(icuuc)
