// Reading into the value type that the caller names.

#include <cmath>
#include <utility>

#include "core/fail.hpp"
#include "core/portable.hpp"
#include "windrow/io.hpp"

namespace windrow::io {
namespace {

template <class T>
bool has_finite_parts(T value) {
  return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

template <class T, class Given>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved if it has the type wanted.
std::vector<T> converted_values(const std::filesystem::path& path, std::vector<Given> given) {
  if constexpr (std::is_same_v<T, Given>) {
    return given;
  } else if constexpr (std::is_floating_point_v<T> && !std::is_floating_point_v<Given>) {
    fail(ErrorCode::bad_file, path.string(), ": its values are complex, but real ones are wanted");
  } else {
    std::vector<T> values;
    detail::reserve(values, std::ssize(given));
    for (const Given value : given) {
      values.push_back(static_cast<T>(value));
      if (has_finite_parts(value) && !has_finite_parts(values.back()))
        fail(ErrorCode::bad_file, path.string(), ": ", value, " is too large for single precision");
    }
    return values;
  }
}

}  // namespace

template <Value T>
HostCoo<T> read_matrix(const std::filesystem::path& path, const ReadOptions& options) {
  const auto convert = [&](auto A) {
    return HostCoo<T>{A.rows, A.cols, std::move(A.row_indices), std::move(A.columns),
                      converted_values<T>(path, std::move(A.values))};
  };
  return std::visit(convert, read_matrix(path, options));
}

template <Value T>
std::vector<T> read_vector(const std::filesystem::path& path, const ReadOptions& options) {
  return std::visit([&](auto x) { return converted_values<T>(path, std::move(x)); },
                    read_vector(path, options));
}

#define WINDROW_INSTANTIATE(T)                                                          \
  template HostCoo<T> read_matrix<T>(const std::filesystem::path&, const ReadOptions&); \
  template std::vector<T> read_vector<T>(const std::filesystem::path&, const ReadOptions&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::io
