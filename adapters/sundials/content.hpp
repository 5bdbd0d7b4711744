#pragma once

// What a vector holds. There are two kinds.
//
// A plain vector is a serial vector with other operations. It can hold nothing more, because
// N_VClone_Serial gives those operations to a content of the serial size, and N_VDestroy_Serial
// runs no destructor. It works on the calling thread's Device.
//
// A bound vector extends the serial content with a Device of its own.

#include <nvector/nvector_serial.h>

#include <memory>
#include <mutex>
#include <vector>

#include "real.hpp"
#include "windrow/array.hpp"
#include "windrow/device.hpp"

namespace windrow::nvector {

using SerialContent = _N_VectorContent_Serial;

/// What a bound vector shares with its clones, which may be on other threads.
struct Home {
  explicit Home(const Device& home_device) : device(home_device) {}

  const Device device;
  std::mutex in_use;
};

/// The serial part points to the host array, and never owns it.
struct BoundContent : SerialContent {
  bool on_gpu = false;
  Real* gpu_data = nullptr;
  std::shared_ptr<Home> home;
  Array<Real> storage;
  std::vector<Real> host_storage;
};

/// The nvgetvectorid of bound vectors, and so their mark.
N_Vector_ID bound_vector_id(N_Vector v);

/// Refuses null, and vectors whose content does not begin like the serial one.
SerialContent& content_of(N_Vector v);

/// Null for a plain or serial vector.
inline BoundContent* bound_content_of(N_Vector v) {
  if (v->ops->nvgetvectorid != bound_vector_id) return nullptr;
  return static_cast<BoundContent*>(static_cast<SerialContent*>(v->content));
}

/// Null for a vector on the CPU.
inline BoundContent* gpu_content_of(N_Vector v) {
  content_of(v);
  BoundContent* const bound = bound_content_of(v);
  return bound != nullptr && bound->on_gpu ? bound : nullptr;
}

/// The array that operations operand.
inline Real*& device_array_of(N_Vector v) {
  BoundContent* const gpu = gpu_content_of(v);
  return gpu != nullptr ? gpu->gpu_data : NV_DATA_S(v);
}

/// The CPU, with scratch memory that only the calling thread uses.
const Device& thread_device();

}  // namespace windrow::nvector
