#pragma once

// Illegal arguments go to the handlers of the program or of its BLAS. This library defines none,
// since its own would hide those. Without one, the error is printed and the call returns.

namespace windrow::blas {

struct Routine {
  const char* fortran_name;  ///< Padded to six characters.
  const char* c_name;
};

/// `position` counts the Fortran routine's arguments, from 1.
void report_from_fortran(const Routine& routine, int position);

/// `position` counts the C routine's arguments, of which the layout is the first. `message` is a
/// format for `value`.
void report_from_c(const Routine& routine, int position, const char* message, int value);

/// An argument of the C routine that the reference leaves to the Fortran one, at `position` there.
void report_passed_on(const Routine& routine, int position);

}  // namespace windrow::blas
