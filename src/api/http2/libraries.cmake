rondo_link(nghttp2)
