rondo_link(crypto)
