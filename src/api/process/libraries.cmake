rondo_link(brotlienc crypto icuuc zstd)
