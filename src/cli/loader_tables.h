#pragma once

namespace rondo {

// Unmaps the pages of symbol and relocation tables that loading the libraries touched: about 6 MB that a
// running program has no more use for. They are clean, so a later look-up faults them in again.
void release_loader_tables();

}  // namespace rondo
