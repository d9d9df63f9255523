# The toolchain and libraries that ./dev installs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # V8 comes inside libnode; the node executable runs the build's own scripts.
  - nodejs=26.10.0
  - gxx=15.3.0
  - cmake=4.4.4
  - ninja=1.13.2
  - mold=2.40.4
  - ccache=4.14
  - clang-tools=22.1.0
  # For the compiler headers that clang-tidy needs.
  - clang=22.1.0
  - gtest=1.18.0
  - libuv=1.52.1
  - openssl=3.6.5
  - icu=78.3
  - libhwy=1.4.0
  - simdutf=8.2.0
  - zlib-ng=2.3.3
  - libdeflate=1.26
  - brotli=1.2.1
  - zstd=1.5.7
  - c-ares=1.34.8
  - hdrhistogram-c=0.11.9
  - libnghttp2=1.68.1
  - xxhash=0.8.3
  - libsqlite=3.54.1
