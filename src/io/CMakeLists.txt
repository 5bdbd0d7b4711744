add_library(windrow_io SHARED
  host_memory.cpp
  memory_limit.cpp
  problems/generate.cpp
  problems/grids.cpp
  problems/irregular.cpp
  problems/tetrahedra.cpp
  read/archive_reader.cpp
  read/byte_source.cpp
  read/decompress.cpp
  read/dense_npy.cpp
  read/fields.cpp
  read/foreign_formats.cpp
  read/header.cpp
  read/input_file.cpp
  read/line_reader.cpp
  read/mirror_check.cpp
  read/npy_array.cpp
  read/npz_members.cpp
  read/plain_vector.cpp
  read/read.cpp
  read/read_as.cpp
  read/sparse_npz.cpp
  read/unpacker.cpp
  write/destination.cpp
  write/file_name.cpp
  write/text_writer.cpp
  write/write.cpp)
add_library(windrow::io ALIAS windrow_io)
windrow_target(windrow_io)
windrow_install_library(windrow_io DESCRIPTION "Matrix Market and NumPy files, and generated problems"
  EXPORTS ${windrow_cxx_exports} REQUIRES windrow)

target_include_directories(windrow_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(windrow_io SYSTEM PRIVATE ${WINDROW_FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(windrow_io PUBLIC windrow::windrow PRIVATE LibArchive::LibArchive ZLIB::ZLIB)
