rondo_link(brotlienc brotlidec zstd)
