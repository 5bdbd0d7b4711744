#include "exec/here.hpp"
#include "views/bsr/entries.hpp"
#include "views/bsr/from_csr.hpp"

namespace windrow::block {

WINDROW_COMPILE(sort_entries<Here>)
WINDROW_COMPILE(count_entries<Here>)
WINDROW_COMPILE_FOR_NUMBERS(first_entry_not_finite)
WINDROW_COMPILE_FOR_NUMBERS(fill_bsr)
WINDROW_COMPILE_FOR_NUMBERS(fill_csr)

}  // namespace windrow::block
