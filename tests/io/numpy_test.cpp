// NumPy's .npy files, and the .npz files of SciPy's sparse matrices.

#include <algorithm>
#include <limits>
#include <map>

#include "io_checks.hpp"
#include "pack.hpp"

namespace windrow::test {
namespace {

using Numpy = InScratchFolder;
using Arrays = std::map<std::string, std::string>;

template <class T>
std::string bytes_of(const std::vector<T>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(T)};
}

std::string npy_with(const std::string& dictionary, const std::string& elements, char version = 1) {
  std::string length(version == 1 ? 2 : 4, 0);
  length[0] = static_cast<char>(dictionary.size());
  return std::string("\x93NUMPY") + version + '\0' + length + dictionary + elements;
}

std::string npy(const std::string& type, const std::string& shape, const std::string& elements,
                const std::string& is_fortran = "False") {
  return npy_with("{'descr': '" + type + "', 'fortran_order': " + is_fortran + ", 'shape': (" +
                      shape + "), }\n",
                  elements);
}

std::string npy_reals(const std::string& shape, const std::vector<double>& values) {
  return npy("<f8", shape, bytes_of(values));
}

std::string npy_list(const std::vector<std::int32_t>& values) {
  return npy("<i4", std::to_string(values.size()) + ",", bytes_of(values));
}

std::string npy_format(const std::string& name) { return npy("|S3", "", name); }

/// The CSR of `two_by_four`, with some arrays replaced or added. An empty one is left out.
std::string npz(Arrays arrays = {}) {
  arrays.insert({{"format", npy_format("csr")},
                 {"shape", npy_list({2, 4})},
                 {"data", npy_reals("3,", {1, 2, 3})},
                 {"indices", npy_list({0, 3, 1})},
                 {"indptr", npy_list({0, 2, 3})}});
  Members members;
  for (const auto& [name, bytes] : arrays) {
    if (!bytes.empty()) members.emplace_back(name + ".npy", bytes);
  }
  return pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members);
}

Dense two_by_four() { return {{1, 0, 0, 2}, {0, 3, 0, 0}}; }

Dense matrix_from(const std::string& bytes) { return dense(io::read_matrix(save("A", bytes))); }

std::vector<double> vector_from(const std::string& bytes) {
  return read_real_vector(save("x", bytes));
}

void expect_causes(const Members& files_and_causes) {
  for (const auto& [bytes, cause] : files_and_causes) {
    const std::string message = refusal_of(save("A", bytes));
    EXPECT_TRUE(message.starts_with("A: ")) << message;
    EXPECT_TRUE(contains(message, cause));
  }
}

TEST_F(Numpy, ReadsEveryTypeInEitherByteOrder) {
  const auto expect = [](const std::string& type, auto element, Complex value) {
    SCOPED_TRACE(type);
    std::string bytes = bytes_of(std::vector{element});
    EXPECT_EQ(matrix_from(npy("<" + type, "1,", bytes)), Dense{{value}});
    const auto middle = bytes.begin() + (type[0] == 'c' ? std::ssize(bytes) / 2 : 0);
    std::reverse(bytes.begin(), middle);
    std::reverse(middle, bytes.end());
    EXPECT_EQ(matrix_from(npy(">" + type, "1,", bytes)), Dense{{value}});
  };
  expect("b1", char{1}, 1);
  expect("i1", std::int8_t{-3}, -3);
  expect("i2", std::int16_t{-300}, -300);
  expect("i4", -70000, -70000);
  expect("i8", -(std::int64_t{1} << 40), -0x1p40);
  expect("u1", std::uint8_t{200}, 200);
  expect("u2", std::uint16_t{60000}, 60000);
  expect("u4", 1U << 31, 0x1p31);
  expect("u8", std::uint64_t{1} << 63, 0x1p63);
  expect("f4", 0.1F, 0.1F);
  expect("f8", 0.1, 0.1);
  expect("c8", std::complex<float>{1.5, -2}, {1.5, -2});
  expect("c16", Complex{0.1, -2}, {0.1, -2});
}

TEST_F(Numpy, ReadsVectorsOfEachShapeAndVersion) {
  const std::vector<double> x = {1, 2};
  for (const char* shape : {"2,", "2, 1", "1, 2", "2L,"}) {
    EXPECT_EQ(vector_from(npy_reals(shape, x)), x) << shape;
  }
  const std::string by_hand = R"({"shape":(2,),"fortran_order":True,"descr":"<f8"})";
  for (const char version : {'\1', '\2', '\3'}) {
    EXPECT_EQ(vector_from(npy_with(by_hand, bytes_of(x), version)), x);
  }
  EXPECT_EQ(vector_from(npy_reals("0,", {})), std::vector<double>{});
  for (const std::string& matrix : {npy_reals("2, 2", {1, 2, 3, 4}), npz()}) {
    EXPECT_TRUE(contains(error_of(ErrorCode::bad_file, [&] { vector_from(matrix); }), "one row"));
  }
}

TEST_F(Numpy, ReadsADenseMatrixInEitherOrder) {
  const std::string elements = bytes_of<double>({1, 2, 3, 4, 5, 6});
  EXPECT_EQ(matrix_from(npy("<f8", "2, 3", elements)), (Dense{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(matrix_from(npy("<f8", "2, 3", elements, "True")), (Dense{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(matrix_from(npy_reals("2,", {1, 2})), (Dense{{1}, {2}}));
}

TEST_F(Numpy, ReadsEverySparseFormat) {
  const std::vector<Arrays> forms = {
      {},
      {{"format", npy("<U3", "", bytes_of<char32_t>({'c', 's', 'r'}))}, {"extra", "anything"}},
      {{"format", npy_format("csc")},
       {"data", npy_reals("3,", {1, 3, 2})},
       {"indices", npy_list({0, 1, 0})},
       {"indptr", npy("<i8", "5,", bytes_of<std::int64_t>({0, 1, 2, 2, 3}))}},
      {{"format", npy_format("coo")}, {"row", npy_list({0, 0, 1})}, {"col", npy_list({0, 3, 1})}},
      {{"format", npy_format("coo")},
       {"coords", npy("<i4", "2, 3", bytes_of<int>({0, 0, 1, 0, 3, 1}))}},
      {{"format", npy_format("bsr")},
       {"data", npy_reals("2, 2, 2", {0, 2, 0, 0, 1, 0, 0, 3})},
       {"indices", npy_list({1, 0})},
       {"indptr", npy_list({0, 2})}},
      {{"format", npy_format("dia")},
       {"data", npy_reals("3, 5", {1, 3, 9, 9, 9, 9, 9, 9, 2, 9, 0, 9, 9, 9, 9})},
       {"offsets", npy_list({0, 3, -1})}}};
  for (const Arrays& arrays : forms) EXPECT_EQ(matrix_from(npz(arrays)), two_by_four());
  EXPECT_EQ(read_real_matrix("A").values.size(), 3) << "the zeros of diagonals are dropped";
  EXPECT_EQ(matrix_from(npz({{"data", npy("<c16", "3,", bytes_of<Complex>({1, {0, 2}, 3}))}})),
            (Dense{{1, 0, 0, {0, 2}}, {0, 3, 0, 0}}));
  EXPECT_EQ(matrix_from(compress(ARCHIVE_FILTER_GZIP, npz())), two_by_four());
}

TEST_F(Numpy, ReadsASparseArrayOfOneDimensionAsAColumn) {
  const std::string csr = npz({{"shape", npy_list({4})}, {"indptr", npy_list({0, 3})}});
  const std::string coo = npz({{"shape", npy_list({4})},
                               {"format", npy_format("coo")},
                               {"coords", npy("<i4", "1, 3", bytes_of<int>({0, 3, 1}))}});
  for (const std::string& bytes : {csr, coo}) {
    EXPECT_EQ(matrix_from(bytes), (Dense{{1}, {3}, {0}, {2}}));
    EXPECT_EQ(vector_from(bytes), (std::vector<double>{1, 3, 0, 2}));
  }
}

TEST_F(Numpy, NamesWhatIsWrongWithAnArray) {
  expect_causes({{npy("|O", "", "pickle"), "pickled Python objects; save a sparse matrix with"},
                 {npy("<f2", "1,", "ab"), "type '<f2'"},
                 {npy("|S3", "1,", "abc"), "holds text"},
                 {npy_with("{'descr': [('a', '<f8')]}", ""), "named fields"},
                 {npy_with("{'descr': '<f8'}", ""), "damaged header"},
                 {npy_with("{}", "", 4), "version"},
                 {npy_with("", "", 2).replace(10, 1, "x"), "header longer than the limit"},
                 {npy_reals("", {1}), "shape ()"},
                 {npy_reals("1, 1, 1", {1}), "shape (1, 1, 1)"},
                 {npy_reals("-1,", {}), "impossible shape"},
                 {npy_reals("4294967296, 4294967296", {}), "impossible shape"},
                 {npy_reals("2147483648, 0", {}), "limit of 2147483647"},
                 {npy_reals("2000000000, 2000000000", {}), "of memory"},
                 {npy_reals("1000000,", {1, 2}), "ends after 2 of the 1000000"},
                 {npy_reals("1,", {1, 2}), "more than the 1 elements"}});
}

TEST_F(Numpy, NamesWhatIsWrongWithASparseMatrix) {
  const auto zip = [](const Members& members) {
    return pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members);
  };
  const auto coo = [](const std::string& rows) {
    return npz({{"format", npy_format("coo")}, {"row", rows}, {"col", npy_list({0, 3, 1})}});
  };
  const auto bsr = [](const std::string& data) {
    return npz({{"format", npy_format("bsr")}, {"data", data}});
  };
  expect_causes(
      {{zip({{"arr_0.npy", npy_list({1})}}), "holds 'arr_0.npy'; save a sparse matrix with"},
       {zip({{"row.npy", npy_list({1})}, {"row.npy", npy_list({1})}}), "twice"},
       {npz({{"indptr", ""}}), "no indptr.npy"},
       {npz({{"data", "other content"}}), "data.npy is not in NumPy's format"},
       {npz({{"format", npy_format("lil")}}), "format.npy is 'lil'"},
       {npz({{"shape", npy_list({2, 4, 1})}}), "3 dimensions"},
       {npz({{"shape", npy_list({-2, 4})}}), "shape.npy has -2"},
       {npz({{"indices", npy_list({0, 4, 1})}}),
        "4 at position 1, which is out of the range 0 to 3"},
       {npz({{"indices", npy_list({0, 3})}}), "indices.npy has the shape (2)"},
       {npz({{"indices", npy_reals("3,", {0, 3, 1})}}), "must hold integers"},
       {npz({{"indices", npy("<u8", "3,", std::string(24, '\xFF'))}}), "18446744073709551615"},
       {npz({{"indptr", npy_list({1, 2, 3})}}), "indptr.npy has 1 at position 0"},
       {npz({{"indptr", npy_list({0, 2, 1})}}), "indptr.npy has 1 at position 2"},
       {npz({{"indptr", npy_list({0, 2, 4})}}), "indptr.npy has 4 at position 2"},
       {npz({{"indptr", npy_list({0, 3})}}), "list of length 3"},
       {npz({{"indptr", npy("<i8", "1000000000000000,", "")}}), "of memory"},
       {coo(npy_list({0, -1, 1})), "row.npy has -1"},
       {coo(npy_list({0})), "list of length 3"},
       {npz({{"format", npy_format("coo")}, {"coords", npy_list({0, 1})}}), "should be 2 x 3"},
       {bsr(npy_reals("1, 1, 3", {1, 2, 3})), "blocks that tile a 2 x 4 matrix"},
       {bsr(npy_reals("3, 0, 0", {})), "blocks that tile"},
       {npz({{"format", npy_format("dia")}}), "2-dimensional"}});
}

TEST_F(Numpy, DamageNeverGivesAnotherMatrix) {
  const std::string whole = npz();
  const std::size_t directory = whole.find("PK\x01\x02");
  ASSERT_LT(directory, whole.size());
  for (std::size_t i = 0; i < directory; ++i) {
    SCOPED_TRACE(i);
    EXPECT_NE(refusal_of(save("A", whole.substr(0, i))), "");
    std::string damaged = whole;
    damaged[i] ^= 4;
    try {
      EXPECT_EQ(matrix_from(damaged), two_by_four());
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::bad_file) << error.what();
    }
  }
}

TEST_F(Numpy, AsksWhatTheProgramNeedsBeforeItReadsTheElements) {
  const auto refusal = [](const std::string& bytes, double io::MatrixSize::*count) {
    const io::ReadOptions options{.memory_need = [&](const auto& A) { return A.*count * 1e15; }};
    return error_of(ErrorCode::bad_file, [&] { io::read_matrix(save("A", bytes), options); });
  };
  EXPECT_TRUE(contains(refusal(npy_reals("2, 3", {}), &io::MatrixSize::entries),
                       "a 2 x 3 array needs 6000000.0 GB"));
  EXPECT_TRUE(contains(refusal(npz({{"data", npy_reals("5,", {})}}), &io::MatrixSize::entries),
                       "at least 5 entries needs 5000000.0 GB"));
  EXPECT_TRUE(contains(refusal(npz(), &io::MatrixSize::cols), "a 2 x 4 matrix"));
}

TEST_F(Numpy, ALongVectorComesBackWithProgress) {
  std::vector<double> x(200000);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<double>(i);
  io::write_vector("x.npy", x);
  std::vector<std::int64_t> counts;
  const auto note = [&](std::int64_t done, std::int64_t /*total*/) { counts.push_back(done); };
  EXPECT_EQ(io::read_vector<double>("x.npy", {.progress = note}), x);
  EXPECT_EQ(counts, (std::vector<std::int64_t>{65536, 131072, 196608, 200000}));
}

TEST_F(Numpy, WritesAVectorAsNumpySaveDoes) {
  const auto expect = [](const std::string& type, const auto& x) {
    std::string dictionary = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" +
                             std::to_string(x.size()) + ",), }";
    dictionary.resize(117, ' ');
    io::write_vector("x.npy", x);
    EXPECT_EQ(contents("x.npy"), npy_with(dictionary + "\n", bytes_of(x)));
  };
  expect("<f4", std::vector<float>{0.1F});
  expect("<f8", std::vector<double>{});
  expect("<c8", std::vector<std::complex<float>>{{1, 2}});
  expect("<c16", std::vector<Complex>{{1, 2}, {3, 4}});

  const std::vector<double> x = {-0.0, std::numeric_limits<double>::quiet_NaN(), 5e-324};
  io::write_vector("x.npy.gz", x);
  EXPECT_TRUE(contents("x.npy.gz").starts_with("\x1F\x8B"));
  EXPECT_EQ(bytes_of(read_real_vector("x.npy.gz")), bytes_of(x));
  EXPECT_TRUE(contains(error_of(ErrorCode::write_failed, [&] { io::write_vector("no/x.npy", x); }),
                       "No such file"));
}

TEST_F(Numpy, NoTextIsWrittenUnderNumpysNames) {
  const io::HostCsr<double> A = io::generate("poisson2d:2");
  const auto failure = [](const auto& call) { return error_of(ErrorCode::write_failed, call); };
  for (const char* name : {"A.npy", "A.NPY", "A.npy.gz", "A.npz"}) {
    EXPECT_TRUE(contains(failure([&] { io::write_matrix(name, A.view()); }), "a vector"));
    EXPECT_TRUE(contains(failure([&] { io::write_text(name, "text"); }), "a vector"));
  }
  EXPECT_TRUE(contains(failure([&] { io::write_vector("x.npz", A.values); }), "use .npy"));
  EXPECT_TRUE(contains(failure([] { io::check_writable("x.npz"); }), "use .npy"));
  EXPECT_EQ(files_here(), Names{});
}

}  // namespace
}  // namespace windrow::test
