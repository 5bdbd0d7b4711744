"""Writes windrow.f90 from windrow.h. With --check, it only says whether that is up to date."""

import re
import sys
import textwrap
from pathlib import Path

MODULE = Path(__file__).resolve().with_name("windrow.f90")
HEADER = re.sub(r"//.*", "", (MODULE.parents[2] / "include/windrow/windrow.h").read_text("utf-8"))
CODE = re.sub(r"\s+", " ", HEADER)

# What Fortran calls each type, its bytes, and its zero.
POINTER = "type(c_ptr)", 8, "c_null_ptr"
FUNCTION = "type(c_funptr)", 8, "c_null_funptr"
TYPES = {
    "int": ("integer(c_int)", 4, "0"),
    "int64_t": ("integer(c_int64_t)", 8, "0"),
    "size_t": ("integer(c_size_t)", 8, "0"),
    "double": ("real(c_double)", 8, "0"),
    "char": ("character(kind=c_char)", 1, "c_null_char"),
    "windrow_callback": FUNCTION,
}
TYPES |= dict.fromkeys(re.findall(r"typedef int (\w+);", CODE), TYPES["int"])
HANDLES = {"void", *re.findall(r"typedef struct \w+ (\w+);", CODE)}
ELEMENTS = {
    "float": "real(c_float)",
    "double": "real(c_double)",
    "complex_float": "complex(c_float_complex)",
    "complex_double": "complex(c_double_complex)",
    "int32": "integer(c_int32_t)",
    "int64": "integer(c_int64_t)",
}

TEMPLATE = """\
! Windrow's interface for C, as a Fortran 2018 module. generate.py writes it from windrow.h, which
! describes each name.
module windrow
  use, intrinsic :: iso_c_binding
  implicit none
  private :: {views}

{constants}

{structs}

  ! The windrow_vector of a contiguous array on the host, which must be a target.
  interface windrow_view
    module procedure {views}
  end interface

  interface
{functions}
  end interface

contains

  ! What windrow_last_error points to.
  function windrow_error_message() result(text)
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: length

    call c_f_pointer(windrow_last_error(), letters, [huge(length)])
    length = 0
    do while (letters(length + 1) /= c_null_char)
      length = length + 1
    end do
    text = transfer(letters(:length), repeat(' ', length))
  end function
{view_functions}end module
"""
VIEW = """
  type(windrow_vector) function view_{name}(array) result(view)
    {element}, target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_{name})
    if (view%size > 0) view%data = c_loc(array)
  end function
"""


def split(declaration: str) -> tuple[str, int, str, int]:
    """Into the type, the number of stars, the name, and the length of an array."""
    if function := re.search(r"\(\*(\w+)\)", declaration):
        return "windrow_callback", 0, function[1], 0
    kind, name, *length = re.findall(r"\w+", re.sub(r"\bconst\b", "", declaration))
    return kind, declaration.count("*"), name, int(length[0]) if length else 0


def struct(name: str, body: str) -> str:
    """Every field starts as zero, except the `size` that some begin with."""
    lines, end = [], 0
    for kind, stars, field, length in map(split, body.split(";")[:-1]):
        fortran, size, zero = POINTER if stars else TYPES[kind]
        end += -end % min(size, 8) + size * max(length, 1)
        start = "BYTES" if kind == "size_t" else zero
        lines.append(f"    {fortran} :: {field}{f'({length})' if length else ''} = {start}\n")
    end += -end % 8
    TYPES[name] = f"type({name})", end, f"{name}()"
    return f"  type, bind(c) :: {name}\n{''.join(lines).replace('BYTES', str(end))}  end type"


def argument(declaration: str) -> str:
    kind, stars, name, _ = split(declaration)
    if stars == 0:
        return f"{TYPES[kind][0]}, value :: {name}"
    if kind in HANDLES and stars == 1:
        return f"type(c_ptr), value :: {name}"
    is_list = (
        kind in ("char", "windrow_vector", "windrow_system_report") or "* const" in declaration
    )
    intent = "in" if "const" in declaration else "inout"
    fortran = POINTER[0] if kind in HANDLES else TYPES[kind][0]
    return f"{fortran}, intent({intent}), optional :: {name}{'(*)' if is_list else ''}"


def function(result: str, name: str, arguments: str) -> str:
    declared = [] if arguments == "void" else arguments.split(",")
    names = ", ".join(split(one)[2] for one in declared)
    word = "subroutine" if result == "void" else "function"
    returned = "" if result == "void" else (POINTER if "*" in result else TYPES[result])[0] + " "
    head = textwrap.wrap(f"{returned}{word} {name}({names}) bind(c)", 90, subsequent_indent="    ")
    body = "".join(f"      {line}\n" for line in ["import", *map(argument, declared)])
    return "    " + " &\n    ".join(head) + f"\n{body}    end {word}"


def module() -> str:
    structs = [struct(*found) for found in re.findall(r"typedef struct (\w+) \{(.*?)\}", CODE)]
    functions = re.findall(r"WINDROW_API ([\w *]+?) (\w+)\( ?(.*?)\);", CODE)
    return TEMPLATE.format(
        constants="\n".join(
            f"  integer(c_int), parameter :: {name.lower()} = {value}"
            for name, value in re.findall(r"(WINDROW_\w+) = (-?\d+)", CODE)
        ),
        structs="\n\n".join(structs),
        functions="\n\n".join(function(*found) for found in functions),
        views=", ".join(f"view_{name}" for name in ELEMENTS),
        view_functions="".join(VIEW.format(name=n, element=e) for n, e in ELEMENTS.items()),
    )


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        MODULE.write_text(module(), encoding="utf-8")
    elif MODULE.read_text(encoding="utf-8") != module():
        sys.exit(f"{MODULE} is out of date: run {__file__}")
