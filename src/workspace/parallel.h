#pragma once

#include <cstddef>
#include <functional>

namespace prunelint {

// Calls `work` for each index below `count` on up to `jobs` threads, 0 meaning one for each core.
// Rethrows the first exception.
void for_each_index(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

}  // namespace prunelint
