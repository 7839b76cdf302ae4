// The scripted Level Zero driver's allocations, all of them in host memory.
#pragma once

#include "level_zero_properties.hpp"

#include <mutex>

namespace {

struct Context {};

constexpr size_t page_size = 65536;

struct Allocation {
  char *start = nullptr;
  size_t size = 0;
  ze::MemoryType type = ze::unknown_memory;
  Device *device = nullptr;
};

// Never destroyed, since the runtime frees memory while the process exits.
auto &allocations = *new std::map<const char *, Allocation, std::greater<>>;
std::mutex allocations_lock;

ze::Result allocate(ze::MemoryType type, size_t size, size_t alignment, Device *device, void **out) {
  if (size == 0 || (device && size > max_allocation(device)))
    return ze::unsupported_size;
  if (posix_memalign(out, std::max(alignment, page_size), size))
    return ze::out_of_host_memory;
  char *start = static_cast<char *>(*out);
  std::lock_guard guard(allocations_lock);
  allocations[start] = {start, size, type, device};
  return ze::success;
}

Allocation allocation_holding(const char *address) {
  std::lock_guard guard(allocations_lock);
  const auto below = allocations.lower_bound(address);
  return below != allocations.end() && address < below->first + below->second.size ? below->second : Allocation{};
}

ze::Result allocate_host(Context *, const void *, size_t size, size_t alignment, void **out) {
  return allocate(ze::host_memory, size, alignment, nullptr, out);
}

ze::Result allocate_device(Context *, const void *, size_t size, size_t alignment, Device *device, void **out) {
  return allocate(ze::device_memory, size, alignment, device, out);
}

ze::Result allocate_shared(Context *, const void *, const void *, size_t size, size_t alignment, Device *device,
                           void **out) {
  return allocate(ze::shared_memory, size, alignment, device, out);
}

ze::Result free_memory(Context *, char *start) {
  std::lock_guard guard(allocations_lock);
  if (!allocations.erase(start))
    return ze::invalid_argument;
  free(start);
  return ze::success;
}

ze::Result allocation_properties(Context *, const char *address, ze::MemoryAllocationProperties *out, Device **device) {
  const Allocation found = allocation_holding(address);
  out->memory_type = found.type;
  out->id = reinterpret_cast<uintptr_t>(found.start);
  out->page_size = page_size;
  if (device)
    *device = found.device;
  return ze::success;
}

ze::Result address_range(Context *, const char *address, void **start, size_t *size) {
  const Allocation found = allocation_holding(address);
  if (start)
    *start = found.start;
  if (size)
    *size = found.size;
  return found.start ? ze::success : ze::invalid_argument;
}

} // namespace
