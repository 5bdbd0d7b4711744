#include "conformance/format.hpp"

#include <ostream>

namespace windrow::test {

std::vector<Format> formats() {
  using Kind = Format::Kind;
  constexpr Kind sell = Kind::sell_view;
  constexpr Padding petsc = Padding::repeat_column;
  constexpr Padding lengths = Padding::garbage;
  constexpr StorageOrder by_columns = StorageOrder::by_columns;
  const auto in_blocks = [](BlockShape block, Format format) {
    format.block = block;
    return format;
  };
  return {
      {"csr", Kind::from_csr},
      {"csr_natural_order", Kind::from_csr, "window=1,narrow=128,batch=4", true, 1},
      {"coo_wide_slices", Kind::from_coo, "window=256,narrow=32,long_row=512,batch=16", false, 1},
      {"coo_pieces", Kind::from_coo, "window=32768,long_row=32,batch=8", true},
      {"csr_jobs", Kind::from_csr, "stretches=2,window=256,long_row=256"},
      {"transposed", Kind::transposed},
      {"conjugate_transposed", Kind::conjugate_transposed},

      {"csr_view", Kind::csr_view},
      {"csr_view_64_base_1", Kind::csr_view, "", true, 1},

      {"sell_32", sell, "", false, 0, 32},
      {"sell_8_inspected", sell, "", false, 0, 8, petsc, true},
      {"sell_140_inspected", sell, "", false, 1, 140, lengths, true},
      {"sell_64_row", sell, "family=row,block=64", true, 1, 64},
      {"sell_3_row", sell, "family=row", false, 0, 3, lengths},
      {"sell_16_team_2", sell, "family=team,team=2,block=512", false, 0, 16, lengths},
      {"sell_5_team_8", sell, "family=team,team=8", false, 1, 5},
      {"sell_1_team_32", sell, "family=team,team=32", true, 0, 1},
      {"sell_4_slice", sell, "family=slice", false, 0, 4},
      {"sell_70_slice", sell, "family=slice,block=64", true, 0, 70, lengths},
      {"sell_7_block", sell, "family=block,block=64", false, 1, 7, lengths},
      {"sell_100_block", sell, "family=block,block=64", false, 0, 100},
      {"sell_16_chunks", sell, "family=chunks,chunks=1,narrow=32", false, 0, 16, petsc},
      {"sell_2_chunks", sell, "family=chunks,chunks=4,team=2,narrow=32", true, 1, 2, lengths},
      {"sell_32_chunks_in_pairs", sell, "family=chunks,chunks=16,block=64,narrow=32", false, 0, 32},
      {"sell_24_chunks", sell, "family=chunks,chunks=64,block=256", false, 0, 24},

      in_blocks({2, 3}, {"bsr_2x3", Kind::from_bsr}),
      in_blocks({3, 1, by_columns}, {"bsr_3x1_conjugate_transposed", Kind::conjugate_transposed,
                                     "long_row=64", true, 1}),
      in_blocks({2, 3, by_columns}, {"bsr_view_2x3", Kind::bsr_view}),
      in_blocks({3, 1},
                {"bsr_view_3x1_bands", Kind::bsr_view, "layer=2,long_row=32,block=64", true, 1}),
  };
}

void PrintTo(const Format& format, std::ostream* out) { *out << format.name; }

}  // namespace windrow::test
