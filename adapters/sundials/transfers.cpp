// Moves a vector's elements to and from the host: its host array, buffers and printing.

#include <cstdio>
#include <limits>
#include <vector>

#include "core/fail.hpp"
#include "device/device_state.hpp"
#include "operations.hpp"

namespace windrow::nvector {
namespace {

enum class Direction { to_host, from_host };

void transfer(Operands& of, N_Vector v, Direction direction, void* host) {
  const VectorView<Real> data = of(v);
  if (data.size() == 0) return;
  if (host == nullptr) fail(ErrorCode::invalid_argument, "the host's buffer is null");
  const std::size_t bytes = data.size() * sizeof(Real);
  const detail::Current current(of.device());
  if (direction == Direction::to_host) {
    state_of(of.device()).copy(host, Memory::host, data.data(), data.memory(), bytes);
  } else {
    state_of(of.device()).copy(data.data(), data.memory(), host, Memory::host, bytes);
  }
}

int transfer_buffer(const char* function, N_Vector v, Direction direction, void* buffer) {
  return run(function, v, [&](Operands& of) { transfer(of, v, direction, buffer); });
}

int buffer_size(N_Vector v, sunindextype* bytes) {
  return status_of("N_VBufSize", [&] {
    constexpr sunindextype each = sizeof(Real);
    const sunindextype length = content_of(v).length;
    if (bytes == nullptr) fail(ErrorCode::invalid_argument, "size is null");
    if (length > std::numeric_limits<sunindextype>::max() / each) {
      fail(ErrorCode::invalid_argument, "sunindextype cannot count the bytes of ", length,
           " reals");
    }
    *bytes = length * each;
  });
}

/// Leaves the format to SUNDIALS, whose releases differ in it.
void print(N_Vector v, std::FILE* file) {
  run("N_VPrintFile", v, [&](Operands& of) {
    if (file == nullptr) fail(ErrorCode::invalid_argument, "the file is null");
    std::vector<Real> elements(of(v).size());
    transfer(of, v, Direction::to_host, elements.data());
    SerialContent content{NV_LENGTH_S(v), SUNFALSE, elements.data()};
    _generic_N_Vector on_host = *v;
    on_host.content = &content;
    N_VPrintFile_Serial(&on_host, file);
  });
}

/// Most GPU vectors are an integrator's clones, which never need one.
Real* host_array_of(N_Vector v) {
  BoundContent* const gpu = gpu_content_of(v);
  if (gpu != nullptr && gpu->data == nullptr && gpu->gpu_data != nullptr) {
    try {
      gpu->host_storage.resize(gpu->length);
    } catch (const std::bad_alloc&) {
      detail::throw_out_of_host_memory(gpu->length * sizeof(Real));
    }
    gpu->data = gpu->host_storage.data();
  }
  return NV_DATA_S(v);
}

int transfer_host_array(const char* function, N_Vector v, Direction direction) {
  return run(function, v, [&](Operands& of) {
    if (gpu_content_of(v) != nullptr) transfer(of, v, direction, host_array_of(v));
  });
}

}  // namespace

void set_transfers(N_Vector_Ops ops) {
  ops->nvbufsize = buffer_size;
  ops->nvbufpack = [](N_Vector v, void* buffer) {
    return transfer_buffer("N_VBufPack", v, Direction::to_host, buffer);
  };
  ops->nvbufunpack = [](N_Vector v, void* buffer) {
    return transfer_buffer("N_VBufUnpack", v, Direction::from_host, buffer);
  };
  ops->nvprint = [](N_Vector v) { print(v, stdout); };
  ops->nvprintfile = print;
}

}  // namespace windrow::nvector

using namespace windrow::nvector;

sunrealtype* N_VGetHostArrayPointer_Windrow(N_Vector v) {
  return result_of(__func__, [&] { return host_array_of(v); });
}

int N_VCopyToDevice_Windrow(N_Vector v) {
  return transfer_host_array(__func__, v, Direction::from_host);
}

int N_VCopyFromDevice_Windrow(N_Vector v) {
  return transfer_host_array(__func__, v, Direction::to_host);
}
