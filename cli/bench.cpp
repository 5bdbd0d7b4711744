// windrow bench: how fast the product is on the user's matrix, against the memory's own speed.

#include <fmt/format.h>

#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <random>
#include <vector>

#include "commands.hpp"
#include "memory_need.hpp"
#include "named_files.hpp"
#include "operands.hpp"
#include "report.hpp"
#include "timing.hpp"
#include "windrow/windrow.hpp"

namespace windrow::cli {
namespace {

/// The last-level cache of a large CPU or GPU.
constexpr std::int64_t large_cache_bytes = 256'000'000;

struct Measurement {
  double product_seconds = 0;
  double view_seconds = 0;
  double setup_seconds = 0;
  std::int64_t bytes = 0;
  double read_bandwidth = 0;
};

/// Zeros and repeated values can be faster than real data.
template <class T>
std::vector<T> random_vector(std::int64_t size) {
  std::mt19937_64 engine;
  std::uniform_real_distribution<double> uniform(0.5, 1.5);
  std::vector<T> x(size);
  for (T& element : x) {
    element = uniform(engine);
    if constexpr (std::same_as<T, Complex>) element.imag(uniform(engine));
  }
  return x;
}

/// CSR with 32-bit indices, x and y, each moved once. It does not depend on the layout, so rates
/// compare between releases and libraries.
template <class T>
std::int64_t csr_product_bytes(const Matrix<T>& A) {
  constexpr std::int64_t index = sizeof(std::int32_t);
  constexpr std::int64_t value = sizeof(T);
  return A.entries() * (index + value) + A.rows() * index + (A.rows() + A.cols()) * value;
}

template <class Kind, class T = typename Kind::value_type>
double time_product(const Device& device, const Kind& A, VectorLengths lengths) {
  const Array<T> x(device, random_vector<T>(lengths.x));
  Array<T> y(device, lengths.y);
  return median_seconds(device, [&] { multiply(device, A, x, y); });
}

/// Set-up starts from the arrays that a view would multiply, and ends before a warm product.
template <class Offset, class T>
Measurement measure(const Device& device, Matrix<T> first, Form form) {
  const auto make_ready = [&](const Matrix<T>& A) {
    with_form(A, form, [&](const auto& formed) { prepare(device, formed); });
  };
  // The first set-up in a process also starts threads and loads kernels, so the second is timed.
  make_ready(first);
  const auto csr = to_csr<Offset>(device, Matrix<T>(std::move(first)));
  Measurement measured;
  measured.view_seconds = time_product(device, csr.view(), {.x = csr.cols, .y = csr.rows});

  std::optional<Matrix<T>> A;
  measured.setup_seconds = seconds_of(device, [&] { make_ready(A.emplace(device, csr.view())); });
  with_form(*A, form, [&](const auto& formed) {
    measured.product_seconds = time_product(device, formed, vector_lengths(*A, form));
  });
  measured.bytes = csr_product_bytes(*A);
  return measured;
}

Fact payback(const Measurement& m) {
  const double gain = m.view_seconds - m.product_seconds;
  if (gain <= 0) return {"payback_products", nullptr, "Paid for", "never: the view is as fast"};
  const auto products = static_cast<std::int64_t>(std::ceil(m.setup_seconds / gain));
  return {"payback_products", products, "Paid for",
          fmt::format("after {} product{}", products, products == 1 ? "" : "s")};
}

std::string formula(Form form) {
  if (form == Form::plain) return "y = A x";
  return form == Form::transposed ? "y = A^T x" : "y = A^H x";
}

Report describe_speed(const Measurement& m, Form form) {
  const double rate = static_cast<double>(m.bytes) / m.product_seconds;
  const double share = rate / m.read_bandwidth;
  const double setup_products = m.setup_seconds / m.product_seconds;
  const bool may_fit_in_cache = m.bytes <= large_cache_bytes;
  return {
      {"product", formula(form), "Product"},
      {"product_us", m.product_seconds * 1e6, "Time", format_seconds(m.product_seconds)},
      {"bytes", m.bytes, "Data",
       format_bytes(static_cast<double>(m.bytes)) + " as CSR, with x and y"},
      {"gb_per_s", rate / 1e9, "Rate", fmt::format("{:.1f} GB/s", rate / 1e9)},
      {"read_bandwidth_gb_per_s", m.read_bandwidth / 1e9},
      {"bandwidth_share", share, "Share",
       fmt::format("{:.0f}% of the {:.1f} GB/s measured for reading main memory", 100 * share,
                   m.read_bandwidth / 1e9)},
      {"setup_ms", m.setup_seconds * 1e3, "Set-up",
       fmt::format("{:.2f} ms, the time of {:.1f} products", m.setup_seconds * 1e3,
                   setup_products)},
      {"setup_products", setup_products},
      {"view_us", m.view_seconds * 1e6, "CSR view",
       format_seconds(m.view_seconds) + " for y = A x, with no set-up"},
      payback(m),
      {"may_fit_in_cache", may_fit_in_cache, may_fit_in_cache ? "Note" : "",
       "this matrix is small enough to fit in a large cache, so its share can pass 100%"},
  };
}

}  // namespace

ExitStatus run_bench(const Device& device, const Request& request) {
  prepare_files({{"A", request.matrix}}, {{"the report", "-"}});
  AnyMatrix matrix =
      build_matrix(device, load_matrix(request.matrix, memory_to_bench(device, request)));
  Report report = describe(device, request, matrix);
  Measurement measured = std::visit(
      [&](auto& A) {
        return A.entries() <= std::numeric_limits<std::int32_t>::max()
                   ? measure<std::int32_t>(device, std::move(A), request.form)
                   : measure<std::int64_t>(device, std::move(A), request.form);
      },
      matrix);
  measured.read_bandwidth = device.measure_read_bandwidth();

  const Report speed = describe_speed(measured, request.form);
  report.insert(report.end(), speed.begin(), speed.end());
  print(report, request.json);
  return done;
}

}  // namespace windrow::cli
