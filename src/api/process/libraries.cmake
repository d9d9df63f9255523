rondo_link(brotlienc icuuc)
