// Makes, clones and destroys vectors.

#include <cstdlib>
#include <limits>
#include <memory>
#include <utility>

#include "core/fail.hpp"
#include "operations.hpp"
#include "owned.hpp"
#include "windrow/sundials.hpp"

namespace windrow::nvector {
namespace {

/// A serial vector without data, from SUNDIALS, which knows what each release's table must hold.
Owned new_shell(sunindextype length, SUNContext context) {
  if (length < 0) fail(ErrorCode::invalid_argument, "length is ", length);
  if (context == nullptr) fail(ErrorCode::invalid_argument, "the SUNContext is null");
  Owned v(N_VNewEmpty_Serial(length, context));
  if (!v) detail::throw_out_of_host_memory(sizeof(_generic_N_Vector_Ops));
  return v;
}

void bind(N_Vector v, std::shared_ptr<Home> home) {
  auto content = std::make_unique<BoundContent>();
  content->length = NV_LENGTH_S(v);
  content->on_gpu = home->device.kind() != DeviceKind::cpu;
  content->home = std::move(home);
  std::free(std::exchange(v->content, static_cast<SerialContent*>(content.release())));
  v->ops->nvgetvectorid = bound_vector_id;
  v->ops->nvdestroy = [](N_Vector bound) {
    if (bound == nullptr) return;
    delete bound_content_of(bound);
    N_VFreeEmpty(bound);
  };
}

/// Not from a Device, because N_VDestroy_Serial calls free.
Real* allocate_plain(sunindextype length) {
  constexpr std::size_t cache_line = 64;
  const auto count = static_cast<std::size_t>(length);
  void* block = nullptr;
  if (count > std::numeric_limits<std::size_t>::max() / sizeof(Real) ||
      posix_memalign(&block, cache_line, count * sizeof(Real)) != 0) {
    fail(ErrorCode::out_of_memory, "out of host memory: asked for ", length, " elements of ",
         sizeof(Real), " bytes");
  }
  return static_cast<Real*>(block);
}

Owned with_new_data(Owned v) {
  N_Vector vector = v.get();
  if (BoundContent* bound = bound_content_of(vector)) {
    bound->storage = Array<Real>(bound->home->device, bound->length, uninitialized);
    device_array_of(vector) = bound->storage.data();
  } else if (NV_LENGTH_S(vector) > 0) {
    NV_DATA_S(vector) = allocate_plain(NV_LENGTH_S(vector));
    NV_OWN_DATA_S(vector) = SUNTRUE;
  }
  return v;
}

Owned with_data(Owned v, Real* data) {
  device_array_of(v.get()) = data;
  return v;
}

Owned empty_clone(N_Vector original) {
  const sunindextype length = content_of(original).length;
  Owned v = new_shell(length, original->sunctx);
  if (const BoundContent* bound = bound_content_of(original)) bind(v.get(), bound->home);
  *v->ops = *original->ops;
  return v;
}

Owned empty_plain(sunindextype length, SUNContext context) {
  Owned v = new_shell(length, context);
  set_maps(v->ops);
  set_reductions(v->ops);
  set_fused_operations(v->ops, true);
  set_transfers(v->ops);
  v->ops->nvclone = [](N_Vector original) {
    return result_of("N_VClone", [&] { return clone_of(original).release(); });
  };
  v->ops->nvcloneempty = [](N_Vector original) {
    return result_of("N_VCloneEmpty", [&] { return empty_clone(original).release(); });
  };
  return v;
}

Owned empty_bound(const Device& device, sunindextype length, SUNContext context) {
  Owned v = empty_plain(length, context);
  bind(v.get(), std::make_shared<Home>(device));
  if (device.kind() != DeviceKind::cpu) set_gpu_accessors(v->ops);
  return v;
}

/// Never with a stream of its own, so that the vectors of separate calls are ordered.
Device open_device(const char* name, const N_VOptions_Windrow* given) {
  const N_VOptions_Windrow chosen = options_or_defaults(given);
  const DeviceOptions options{.threads = chosen.threads, .stream = chosen.stream};
  return name != nullptr ? Device::named(name, options) : Device::best(options);
}

}  // namespace

Owned clone_of(N_Vector v) { return with_new_data(empty_clone(v)); }

Owned new_beside(N_Vector like, sunindextype length) {
  const BoundContent* const bound = bound_content_of(like);
  Owned v =
      empty_bound(bound != nullptr ? bound->home->device : Device::cpu(), length, like->sunctx);
  if (bound != nullptr) bound_content_of(v.get())->home = bound->home;
  return with_new_data(std::move(v));
}

N_Vector create(const Device& device, sunindextype length, SUNContext context) {
  return with_new_data(empty_bound(device, length, context)).release();
}

N_Vector wrap(const Device& device, VectorView<Real> data, SUNContext context) {
  if (data.memory() != device.memory() && data.memory() != Memory::both) {
    fail(ErrorCode::wrong_memory, "wrap: data is not in the memory of ", device.name());
  }
  if (!std::in_range<sunindextype>(data.size())) {
    fail(ErrorCode::invalid_argument, "wrap: sunindextype cannot count ", data.size(), " elements");
  }
  const auto length = static_cast<sunindextype>(data.size());
  return with_data(empty_bound(device, length, context), data.data()).release();
}

}  // namespace windrow::nvector

using namespace windrow::nvector;

N_Vector N_VNew_Windrow(sunindextype length, SUNContext context) {
  return result_of(__func__, [&] { return with_new_data(empty_plain(length, context)).release(); });
}

N_Vector N_VNewEmpty_Windrow(sunindextype length, SUNContext context) {
  return result_of(__func__, [&] { return empty_plain(length, context).release(); });
}

N_Vector N_VMake_Windrow(sunindextype length, sunrealtype* data, SUNContext context) {
  return result_of(__func__,
                   [&] { return with_data(empty_plain(length, context), data).release(); });
}

N_Vector N_VNewOn_Windrow(sunindextype length, const char* device,
                          const N_VOptions_Windrow* options, SUNContext context) {
  return result_of(__func__, [&] { return create(open_device(device, options), length, context); });
}

N_Vector N_VMakeOn_Windrow(sunindextype length, sunrealtype* data, const char* device,
                           const N_VOptions_Windrow* options, SUNContext context) {
  return result_of(__func__, [&] {
    return with_data(empty_bound(open_device(device, options), length, context), data).release();
  });
}
