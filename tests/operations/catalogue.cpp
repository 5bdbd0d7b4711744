#include "operations/catalogue.hpp"

#include "encodings/samples.hpp"
#include "solve/systems.hpp"
#include "support/host_sell.hpp"
#include "support/test_blocks.hpp"

// Operands are made in braces or in statements of their own, where their order is fixed.

namespace windrow::test {
namespace {

constexpr auto queued = Operation::Kind::queued;
constexpr auto waiting = Operation::Kind::waiting;
constexpr auto making = Operation::Kind::making;
constexpr Leeway or_host{.may_be_on_host = true};
constexpr Leeway any_size{.any_size = true};
constexpr const char* in_pieces = "long_row=32";

Scalar<double> coefficient(Workbench& w) {
  const In<double> number = w.input(1, {.any_size = true, .may_be_on_host = true});
  return {number.data(), number.memory()};
}

/// Square, with short rows and a long one.
TestMatrix<double> uneven(Workbench& w) {
  std::vector<int> lengths(w.rows);
  for (int& length : lengths) length = w.random.between(1, 7);
  lengths[w.rows / 2] = w.rows - 1;
  return w.random.matrix<double>(lengths, w.rows);
}

TestMatrix<double> definite(const Workbench& w) { return banded<double>({.rows = w.rows}); }

CsrView<double> csr_of(Workbench& w, const TestMatrix<double>& A, Leeway leeway = {}) {
  return {A.rows, A.cols, w.indices(A.offsets(), leeway), w.indices(A.columns(), leeway),
          w.numbers(A.values(), leeway)};
}

CooView<double> coo_of(Workbench& w, const TestMatrix<double>& A, Leeway leeway = {}) {
  return {A.rows, A.cols, w.indices(A.row_indices(), leeway), w.indices(A.columns(), leeway),
          w.numbers(A.values(), leeway)};
}

SellView<double> sell_of(Workbench& w, const TestMatrix<double>& A, Leeway leeway = {}) {
  const HostSell<double, int> host(A, 8, Padding::repeat_column);
  return {A.rows,
          A.cols,
          8,
          w.indices(host.offsets),
          w.indices(host.columns),
          w.numbers(host.values, leeway)};
}

BsrView<double> bsr_of(Workbench& w, const TestMatrix<double>& A, Leeway leeway = {}) {
  const TestBlocks<double> host = blocks_of(A, {2, 3}, 0.0);
  return {A.rows,
          A.cols,
          host.shape,
          w.indices(host.offsets, leeway),
          w.indices(host.columns, leeway),
          w.numbers(host.values, leeway)};
}

/// `finish(x, y)`, on new vectors.
template <class Finish>
Invocation on_vectors(Workbench& w, const Finish& finish) {
  const In<double> x = w.input();
  return [=, y = w.output()] { finish(x, y); };
}

template <class Make>
void add_products(std::vector<Operation>& list, const std::string& name, const Make& make,
                  const char* tuning = "") {
  const auto scaled = [=](Workbench& w) -> Invocation {
    const auto& A = make(w);
    const In<double> x = w.input();
    const Out<double> y = w.input();
    const Scalar<double> alpha = scalar_at(w.keep(Array<double>(w.device, {0.5})));
    return [=, &w, &A] { multiply(w.device, alpha, A, x, 3, y); };
  };
  const auto added = [=](Workbench& w) {
    const auto& A = make(w);
    const In<double> y = w.input();
    return on_vectors(w, [=, &w, &A](auto x, auto z) { multiply_add(w.device, A, x, y, z); });
  };
  list.push_back({"multiply_" + name, queued, scaled, tuning});
  list.push_back({"multiply_add_" + name, queued, added, tuning});
}

void add_sparse_products(std::vector<Operation>& list) {
  const auto matrix = [](Workbench & w) -> auto& { return w.keep(uneven(w).on(w.device)); };
  const auto stencil = [](Workbench & w) -> auto& { return w.keep(definite(w).on(w.device)); };
  const auto narrow = [](Workbench & w) -> auto& {
    return w.keep(as_type<float>(uneven(w)).on(w.device));
  };
  add_products(list, "matrix", matrix, in_pieces);
  add_products(list, "ranked", matrix, "encodings=ranked");
  add_products(list, "diagonals", stencil, all_encodings);
  add_products(list, "float_matrix", narrow, in_pieces);
  add_products(
      list, "transposed", [=](Workbench & w) -> auto& { return w.keep(transposed(matrix(w))); });
  add_products(
      list, "csr", [](Workbench & w) -> auto& { return w.keep(csr_of(w, uneven(w))); });
  add_products(
      list, "sell", [](Workbench & w) -> auto& { return w.keep(sell_of(w, uneven(w))); });
  add_products(
      list, "bsr", [](Workbench & w) -> auto& { return w.keep(bsr_of(w, uneven(w))); });
}

void add_packed_products(std::vector<Operation>& list) {
  static constexpr int n = 140;
  static constexpr int each = n * (n + 1) / 2;
  const auto single = [](Workbench& w) -> Invocation {
    const PackedView<double> A{n, Triangle::upper, w.input(each)};
    const In<double> x = w.input(n);
    const In<double> y = w.input(n);
    return [=, &w, z = w.output(n)] { multiply_add(w.device, A, x, y, z); };
  };
  const auto with_increments = [](Workbench& w) -> Invocation {
    const PackedView<double> A{n, Triangle::lower, w.input(each)};
    const In<double> x = w.input(2 * n - 1);
    return [=, &w, y = w.input(n)] { multiply(w.device, 2, A, spaced(x, 2), 3, spaced(y, -1)); };
  };
  const auto batch = [](Workbench& w) -> Invocation {
    const PackedBatch A{7, 5, Triangle::upper, strided_batch(w.input(7 * 15), 15)};
    const auto x = strided_batch(w.input(7 * 5), 5);
    return [=, &w, y = strided_batch(w.output(7 * 5), 5)] { multiply(w.device, A, x, y); };
  };
  list.push_back({"multiply_add_packed", queued, single});
  list.push_back({"multiply_add_packed_tiles", queued, single, "row_wise=1"});
  list.push_back({"multiply_spaced", queued, with_increments});
  list.push_back({"multiply_batch", queued, batch});
}

/// `make(device, given)` gives a matrix or a view's arrays.
template <class Give, class Make>
Operation maker(const std::string& name, const Give& give, const Make& make,
                const char* tuning = "") {
  const auto set_up = [=](Workbench& w) {
    return on_vectors(w, [=, &w, &given = give(w)](auto x, auto y) {
      const auto made = make(w.device, given);
      if constexpr (Multipliable<std::remove_const_t<decltype(made)>>) {
        multiply(w.device, made, x, y);
      } else {
        multiply(w.device, made.view(), x, y);
      }
    });
  };
  return {name, making, set_up, tuning};
}

void add_makers(std::vector<Operation>& list) {
  const auto matrix = [](Workbench & w) -> auto& {
    return w.keep(w.random.disordered(uneven(w)).on(w.device));
  };
  const auto csr = [](Workbench & w) -> auto& { return w.keep(csr_of(w, uneven(w))); };
  const auto sell = [](Workbench & w) -> auto& { return w.keep(sell_of(w, uneven(w))); };
  const auto bsr = [](Workbench & w) -> auto& { return w.keep(bsr_of(w, uneven(w))); };
  const auto any_csr = [](Workbench & w) -> auto& { return w.keep(csr_of(w, uneven(w), or_host)); };
  const auto any_bsr = [](Workbench & w) -> auto& { return w.keep(bsr_of(w, uneven(w), or_host)); };
  const auto any_coo = [](Workbench & w) -> auto& {
    return w.keep(coo_of(w, w.random.disordered(uneven(w)), or_host));
  };
  const auto stencil = [](Workbench & w) -> auto& {
    return w.keep(csr_of(w, definite(w), or_host));
  };
  const auto as_matrix = [](const Device& on, const auto& A) { return Matrix<double>(on, A); };
  const auto as_csr = [](const Device& on, const auto& A) { return to_csr(on, A); };
  const auto as_sell = [](const Device& on, const auto& A) { return to_sell(on, A); };
  const auto as_bsr = [](const Device& on, const auto& A) { return to_bsr(on, A, {3, 2}); };
  const auto validated = [](const Device& on, const auto& A) { return validate(on, A), A; };
  const auto inspected = [](const Device& on, auto A) { return inspect(on, A), A; };

  list.push_back(maker("matrix_from_csr", any_csr, as_matrix, all_encodings));
  list.push_back(maker("matrix_from_stencil", stencil, as_matrix, all_encodings));
  list.push_back(maker("matrix_from_coo", any_coo, as_matrix, in_pieces));
  list.push_back(maker("matrix_from_bsr", any_bsr, as_matrix));
  list.push_back(maker("matrix_copy", matrix, as_matrix));
  list.push_back(maker("matrix_to_csr", matrix, as_csr));
  list.push_back(maker("sell_to_csr", sell, as_csr));
  list.push_back(maker("bsr_to_csr", bsr, as_csr));
  list.push_back(maker("to_sell", csr, as_sell));
  list.push_back(maker("to_bsr", csr, as_bsr));
  list.push_back(maker("validate_csr", csr, validated));
  list.push_back(maker("validate_bsr", bsr, validated));
  list.push_back(maker("inspect", sell, inspected));
}

void add_matrix_operations(std::vector<Operation>& list) {
  const auto update = [](bool values_change_often) {
    return [=](Workbench& w) {
      auto& A = w.keep(from_csr(w.device, definite(w), {values_change_often}));
      const In<double> values = w.numbers(banded<double>({.rows = w.rows}, 2).values(), or_host);
      return on_vectors(w, [=, &w, &A](auto x, auto y) {
        prepare(w.device, transposed(A));
        update_values(w.device, A, values);
        multiply(w.device, transposed(A), x, y);
      });
    };
  };
  const auto zero = [](Workbench& w) {
    return on_vectors(w, [&w, &A = w.keep(uneven(w).on(w.device))](auto x, auto y) {
      zero_values(w.device, A);
      multiply(w.device, A, x, y);
    });
  };
  const auto read_diagonal = [](Workbench& w) -> Invocation {
    const auto& A = w.keep(definite(w).on(w.device));
    return [&w, &A, d = w.output()] { diagonal(w.device, A, d); };
  };
  const auto count_encodings = [](Workbench& w) -> Invocation {
    const auto& A = w.keep(uneven(w).on(w.device));
    return [&w, &A, y = w.output(any_size)] {
      fill(w.device, encodings(w.device, A).of_row.size() + A.statistics().entries, y);
    };
  };
  const auto renumber = [](Workbench& w) -> Invocation {
    const auto& A = w.keep(definite(w).on(w.device));
    return [&w, &A, y = w.output(any_size)] {
      fill(w.device, renumbering(w.device, A).order.to_host().back(), y);
    };
  };
  const auto precondition = [](int height) {
    return [=](Workbench& w) {
      const auto& M = w.keep(block_jacobi(w.device, definite(w).on(w.device), height));
      return on_vectors(w, [&w, &M](auto r, auto z) { M.apply(w.device, r, z); });
    };
  };
  list.push_back({"apply_jacobi", queued, precondition(1)});
  list.push_back({"apply_block_jacobi", queued, precondition(3)});
  const auto cycle = [](Workbench& w) {
    const auto& M = w.keep(amg(w.device, definite(w).on(w.device)));
    return on_vectors(w, [&w, &M](auto r, auto z) { M.apply(w.device, r, z); });
  };
  list.push_back({"apply_amg", queued, cycle});
  const auto substitute = [](Workbench& w) {
    const auto& M = w.keep(ilu(w.device, definite(w).on(w.device)));
    return on_vectors(w, [&w, &M](auto r, auto z) { M.apply(w.device, r, z); });
  };
  list.push_back({"apply_ilu", queued, substitute});
  list.push_back({"update_values", queued, update(true), all_encodings});
  list.push_back({"update_fitted_values", making, update(false), all_encodings});
  list.push_back({"zero_values", queued, zero});
  list.push_back({"diagonal", queued, read_diagonal});
  list.push_back({"encodings", making, count_encodings});
  list.push_back({"renumbering", making, renumber});
}

void add_single_vector_operations(std::vector<Operation>& list) {
  const auto add = [&](const char* name, Operation::Kind kind, const auto& operate) {
    const auto set_up = [=](Workbench& w) {
      const In<double> y = w.input();
      return on_vectors(w, [=, &w](auto x, auto z) { operate(w.device, x, y, z); });
    };
    list.push_back({name, kind, set_up});
  };
  add("linear_sum", queued,
      [](auto& on, auto x, auto y, auto z) { linear_sum(on, 2, x, 3, y, z); });
  add("multiply_elements", queued,
      [](auto& on, auto x, auto y, auto z) { multiply_elements(on, x, y, z); });
  add("dot_for_the_host", waiting,
      [](auto& on, auto x, auto y, auto z) { scale(on, dot(on, x, y) * norm(on, x), x, z); });

  list.push_back({"fill", queued, [](Workbench& w) -> Invocation {
                    const Scalar<double> c = coefficient(w);
                    return [&w, c, z = w.output(any_size)] { fill(w.device, c, z); };
                  }});
  list.push_back({"copy", queued, [](Workbench& w) {
                    return on_vectors(w, [&w](auto x, auto z) { copy(w.device, x, z); });
                  }});
  list.push_back({"scale", queued, [](Workbench& w) {
                    return on_vectors(w, [&w](auto x, auto z) { scale(w.device, 2, x, z); });
                  }});
  list.push_back({"dot", queued, [](Workbench& w) -> Invocation {
                    const auto X = w.inputs(2);
                    return [=, &w, sum = w.output(1, or_host)] { dot(w.device, X[0], X[1], sum); };
                  }});
  list.push_back({"norm", queued, [](Workbench& w) -> Invocation {
                    const In<double> x = w.input(any_size);
                    return [=, &w, root = w.output(1, or_host)] { norm(w.device, x, root); };
                  }});
}

void add_list_operations(std::vector<Operation>& list, int count) {
  using List = std::vector<Out<double>>;
  const auto add = [&](const std::string& name, const auto& set_up) {
    list.push_back({name + "_" + std::to_string(count), queued, set_up});
  };
  add("linear_combination", [=](Workbench& w) -> Invocation {
    const In<double> c = w.input(count, or_host);
    const List X = w.inputs(count);
    return [=, &w, z = w.output()] { linear_combination(w.device, c, X, z); };
  });
  add("scale_add_multi", [=](Workbench& w) -> Invocation {
    const In<double> c = w.input(count, or_host);
    const In<double> x = w.input();
    const List Y = w.inputs(count);
    return [=, &w, Z = w.outputs(count)] { scale_add_multi(w.device, c, x, Y, Z); };
  });
  add("dot_multi", [=](Workbench& w) -> Invocation {
    const In<double> x = w.input();
    const List Y = w.inputs(count);
    return [=, &w, sums = w.output(count, or_host)] { dot_multi(w.device, x, Y, sums); };
  });
  add("fill_each", [=](Workbench& w) -> Invocation {
    const Scalar<double> c = coefficient(w);
    return [&w, c, Z = w.outputs(count)] { fill_each(w.device, c, Z); };
  });
  add("scale_each", [=](Workbench& w) -> Invocation {
    const In<double> c = w.input(count, or_host);
    const List X = w.inputs(count);
    return [=, &w, Z = w.outputs(count)] { scale_each(w.device, c, X, Z); };
  });
  add("linear_sum_each", [=](Workbench& w) -> Invocation {
    const List X = w.inputs(count);
    const List Y = w.inputs(count);
    return [=, &w, Z = w.outputs(count)] { linear_sum_each(w.device, 2, X, 3, Y, Z); };
  });
  add("linear_combination_each", [=](Workbench& w) -> Invocation {
    const In<double> c = w.input(2, or_host);
    const std::vector<List> X{w.inputs(count), w.inputs(count)};
    return [=, &w, Z = w.outputs(count)] { linear_combination_each(w.device, c, X, Z); };
  });
  add("scale_add_multi_each", [=](Workbench& w) -> Invocation {
    const In<double> c = w.input(2, or_host);
    const List X = w.inputs(count);
    const std::vector<List> Y{w.inputs(count), w.inputs(count)};
    const std::vector<List> Z{w.outputs(count), w.outputs(count)};
    return [=, &w] { scale_add_multi_each(w.device, c, X, Y, Z); };
  });
  add("weighted_squares", [=](Workbench& w) -> Invocation {
    const List X = w.inputs(count);
    const List W = w.inputs(count);
    return [=, &w, sums = w.output(count, or_host)] { weighted_squares(w.device, X, W, sums); };
  });
  add("masked_wrms_norms", [=](Workbench& w) -> Invocation {
    const List X = w.inputs(count);
    const List W = w.inputs(count);
    std::vector<double> marks = w.random.vector<double>(w.rows);
    marks.front() = 1;
    const In<double> mask = w.numbers(marks);
    return [=, &w, roots = w.output(count, or_host)] { wrms_norms(w.device, X, W, mask, roots); };
  });
}

void add_solves(std::vector<Operation>& list, Method method) {
  static const SolveOptions briefly{.rtol = 0, .max_iterations = 3, .start_from_zero = true};
  const auto once = [=](Workbench& w) {
    return on_vectors(w, [=, &w, &A = w.keep(definite(w).on(w.device))](auto b, auto x) {
      Solver(w.device, method, A, block_jacobi(w.device, A, 2), {.restart = 4})
          .solve(b, x, briefly);
    });
  };
  const auto again = [=](Workbench& w) {
    const auto& A = w.keep(definite(w).on(w.device));
    auto& solver = w.keep(Solver(w.device, method, A, jacobi(w.device, A), {.restart = 4}));
    return on_vectors(w, [&solver](auto b, auto x) { solver.solve(b, x, briefly); });
  };
  list.push_back({method_name(method), making, once, "replay=2"});
  list.push_back({method_name(method) + std::string("_again"), waiting, again, "replay=2"});
}

void add_several_and_batches(std::vector<Operation>& list) {
  const auto several = [](Workbench& w) -> Invocation {
    const auto& A = w.keep(uneven(w).on(w.device));
    const DenseView X{w.rows, 3, StorageOrder::by_columns, w.input(3 * w.rows)};
    const DenseView Y{w.rows, 3, StorageOrder::by_rows, w.input(3 * w.rows)};
    return [=, &w, &A, alpha = coefficient(w)] { multiply(w.device, alpha, A, X, 2, Y); };
  };
  list.push_back({"multiply_several", queued, several, in_pieces});

  const auto of_view = [](Workbench& w) -> Invocation {
    const auto& A = w.keep(to_csr(w.device, uneven(w).on(w.device)));
    const DenseView X{w.rows, 3, StorageOrder::by_columns, w.input(3 * w.rows)};
    const DenseView Y{w.rows, 3, StorageOrder::by_rows, w.input(3 * w.rows)};
    return [=, &w, &A] { multiply(w.device, 3, A.view(), X, 2, Y); };
  };
  list.push_back({"multiply_several_by_view", queued, of_view});

  constexpr int order = 2;
  const auto pattern = [] { return dense<double>({{4, 1}, {2, 4}}); };
  const auto values_of = [=](const Workbench& w) {
    Workbench::Numbers all;
    for (int i = 0; i < w.rows / order * 4; ++i)
      all.push_back(pattern().entries[i % 4].value + i / 1024.0);
    return all;
  };
  const auto batch_of = [=](const Workbench& w, In<double> values) {
    return BatchMatrix(
        w.device, w.rows / order,
        CsrView<double>{order, order, pattern().offsets(), pattern().columns(), values});
  };
  const auto build = [=](Workbench& w) {
    const In<double> values = w.numbers(values_of(w), or_host);
    return on_vectors(w, [=, &w](auto b, auto x) {
      solve(w.device, batch_of(w, values), b, x, {.start_from_zero = true});
    });
  };
  const auto update = [=](Workbench& w) {
    auto& A = w.keep(batch_of(w, Workbench::Numbers(values_of(w).size())));
    const In<double> values = w.numbers(values_of(w), or_host);
    return on_vectors(w, [=, &w, &A](auto x, auto y) {
      update_values(w.device, A, values);
      multiply(w.device, A, x, y);
    });
  };
  const auto again = [=](Workbench& w) {
    auto& solver = w.keep(BatchSolver(w.device, w.keep(batch_of(w, values_of(w)))));
    return on_vectors(w, [&solver](auto b, auto x) {
      static_cast<void>(solver.solve(b, x, {.start_from_zero = true}));
    });
  };
  list.push_back({"batch_solve", making, build});
  list.push_back({"batch_update_and_multiply", queued, update});
  list.push_back({"batch_solve_again", waiting, again});
}

}  // namespace

std::vector<Operation> all_operations() {
  std::vector<Operation> list;
  add_sparse_products(list);
  add_packed_products(list);
  add_makers(list);
  add_matrix_operations(list);
  add_several_and_batches(list);
  add_single_vector_operations(list);
  // A GPU's launch holds short lists. Long ones are uploaded.
  for (const int count : {2, 40}) add_list_operations(list, count);
  for (const Method method : all_methods) add_solves(list, method);
  return list;
}

}  // namespace windrow::test
