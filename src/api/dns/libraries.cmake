rondo_link(cares)
