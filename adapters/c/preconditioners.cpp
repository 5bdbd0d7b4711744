#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "handles.hpp"

namespace windrow::c {
namespace {

/// `make` takes A as an Operator for vectors of `type`.
template <class Make>
windrow_status create_preconditioner(const char* function, windrow_type type,
                                     const windrow_matrix* A, const char* name,
                                     windrow_preconditioner** created, const Make& make) {
  return create(function, created, [&] {
    return with_value_type(type, "the vectors",
                           [&]<class T>(T) { return make(operator_from<T>(A, name)); });
  });
}

windrow_status create_named(const char* function, windrow_device* device, const char* name,
                            windrow_type type, const windrow_matrix* A,
                            const windrow_preconditioner_options* options,
                            windrow_preconditioner** created) {
  return create_preconditioner(
      function, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{
            nullptr, Preconditioner<T>::named(device_from(device), &required(name, "name"), typed,
                                              preconditioner_options_from(options))};
      });
}

template <class T>
windrow_preconditioner_statistics statistics_from(const Preconditioner<T>& M) {
  const std::vector<LevelStatistics> levels = M.levels();
  windrow_preconditioner_statistics found{};
  for (const LevelStatistics& level : levels) {
    found.levels += 1;
    found.block_size = levels.front().block_size;
    found.bytes += level.bytes;
    found.operator_complexity +=
        static_cast<double>(level.entries) /
        static_cast<double>(std::max<std::int64_t>(levels.front().entries, 1));
  }
  if (const auto factors = M.factors()) {
    found.block_size = factors->block_size;
    found.bytes = factors->bytes;
    found.is_cholesky = factors->is_cholesky;
    found.factor_entries = factors->entries;
    found.mended_pivots = factors->mended_pivots;
    found.shift = factors->shift;
    found.drop_tolerance = factors->drop_tolerance.value_or(0);
  }
  copy_text(M.summary(), found.summary);
  return found;
}

}  // namespace
}  // namespace windrow::c

using namespace windrow;
using namespace windrow::c;

windrow_status windrow_preconditioner_named(windrow_device* device, const char* name,
                                            windrow_type type, const windrow_matrix* A,
                                            const windrow_preconditioner_options* options,
                                            windrow_preconditioner** created) {
  return create_named(__func__, device, name, type, A, options, created);
}

windrow_status windrow_amg(windrow_device* device, windrow_type type, const windrow_matrix* A,
                           const windrow_preconditioner_options* options,
                           windrow_preconditioner** created) {
  return create_named(__func__, device, "amg", type, A, options, created);
}

windrow_status windrow_ilu(windrow_device* device, windrow_type type, const windrow_matrix* A,
                           const windrow_preconditioner_options* options,
                           windrow_preconditioner** created) {
  return create_named(__func__, device, "ilu", type, A, options, created);
}

windrow_status windrow_triangular(windrow_device* device, windrow_type type,
                                  const windrow_matrix* A, windrow_triangle triangle,
                                  int unit_diagonal, windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{
            nullptr,
            Preconditioner<T>::triangular(device_from(device), typed, triangle_from(triangle),
                                          unit_diagonal != 0 ? Diagonal::unit : Diagonal::stored)};
      });
}

windrow_status windrow_block_diagonal(int64_t count, windrow_preconditioner* const* parts,
                                      windrow_preconditioner** created) {
  return create(__func__, created, [&] {
    if (count < 1) refuse("count is ", count, ", but must be at least 1");
    const auto join_parts = [&]<class T>(const Preconditioner<T>& /*first*/) {
      std::vector<Preconditioner<T>> typed;
      const auto lenders = std::make_shared<std::vector<Lender>>();
      for (const windrow_preconditioner* part : std::span(parts, count)) {
        typed.push_back(preconditioner_from<T>(part, "a part"));
        lenders->push_back(part->lender);
      }
      return windrow_preconditioner{lenders, Preconditioner<T>::block_diagonal(typed)};
    };
    return std::visit(join_parts, required(required(parts, "parts"), "a part").typed);
  });
}

windrow_status windrow_rigid_body_modes(windrow_device* device, windrow_vector coordinates,
                                        int64_t dimensions, windrow_vector modes) {
  return guarded(__func__, [&] {
    const auto fill_modes = [&]<class Real>(Real) {
      const auto found = rigid_body_modes(device_from(device),
                                          view_from<Real>(coordinates, "coordinates"), dimensions);
      if (modes.size != found.size())
        refuse("modes has ", modes.size, " elements, but must have ", found.size());
      found.copy_to(view_from<Real>(modes, "modes"));
      device_from(device).synchronize();
    };
    coordinates.type == WINDROW_FLOAT ? fill_modes(float{}) : fill_modes(double{});
  });
}

windrow_status windrow_jacobi(windrow_device* device, windrow_type type, const windrow_matrix* A,
                              windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{nullptr,
                                      Preconditioner<T>::jacobi(device_from(device), typed)};
      });
}

windrow_status windrow_block_jacobi(windrow_device* device, windrow_type type,
                                    const windrow_matrix* A, int64_t block_size,
                                    windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{
            nullptr, Preconditioner<T>::block_jacobi(device_from(device), typed, block_size)};
      });
}

windrow_status windrow_preconditioner_create(windrow_type type, const windrow_matrix* inverse,
                                             windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, inverse, "inverse", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{inverse->shared, Preconditioner<T>(typed)};
      });
}

void windrow_preconditioner_destroy(windrow_preconditioner* M) { delete M; }

windrow_status windrow_preconditioner_apply(windrow_device* device, const windrow_preconditioner* M,
                                            windrow_vector r, windrow_vector z) {
  return guarded(__func__, [&] {
    const auto apply = [&]<class T>(const Preconditioner<T>& typed) {
      typed.apply(device_from(device), view_from<T>(r, "r"), view_from<T>(z, "z"));
    };
    std::visit(apply, required(M, "M").typed);
  });
}

windrow_status windrow_preconditioner_apply_dense(windrow_device* device,
                                                  const windrow_preconditioner* M, windrow_dense R,
                                                  windrow_dense Z) {
  return guarded(__func__, [&] {
    const auto apply = [&]<class T>(const Preconditioner<T>& typed) {
      typed.apply(device_from(device), dense_from<T>(R, "R"), dense_from<T>(Z, "Z"));
    };
    std::visit(apply, required(M, "M").typed);
  });
}

windrow_status windrow_preconditioner_refresh(windrow_preconditioner* M, const windrow_matrix* A) {
  return guarded(__func__, [&] {
    std::visit([&]<class T>(Preconditioner<T>& typed) { typed.refresh(operator_from<T>(A, "A")); },
               required(M, "M").typed);
  });
}

windrow_status windrow_preconditioner_singular_row(const windrow_preconditioner* M, int64_t* row) {
  return guarded(__func__, [&] {
    required(row, "row") =
        std::visit([](const auto& typed) { return typed.singular_row().value_or(-1); },
                   required(M, "M").typed);
  });
}

windrow_status windrow_preconditioner_get_statistics(
    const windrow_preconditioner* M, windrow_preconditioner_statistics* statistics) {
  return guarded(__func__, [&] {
    const Result result(statistics, "statistics");
    result.set(std::visit([](const auto& typed) { return statistics_from(typed); },
                          required(M, "M").typed));
  });
}
