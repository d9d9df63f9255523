rondo_link(ssl)
