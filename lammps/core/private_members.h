// Some CPU styles keep the state that a device version must share private. An explicit instantiation may name such
// members.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types

/// Defines `member`_of(style), which returns a reference to that private member of LAMMPS's class `Style`. The last
/// argument is the member's type, so a release that changes it fails to compile. Use it at namespace scope.
#define MDACCEL_OPEN_MEMBER(Style, member, Type)                                 \
  Type& member##_of(LAMMPS_NS::Style& style);                                    \
  template <Type LAMMPS_NS::Style::*pointer>                                     \
  struct Opens_##Style##_##member {                                              \
    friend Type& member##_of(LAMMPS_NS::Style& style) { return style.*pointer; } \
  };                                                                             \
  template struct Opens_##Style##_##member<&LAMMPS_NS::Style::member>

/// Defines `member`_in(style), which returns a pointer to that private member or method, given a pointer to the style.
/// It serves where the member's type is private too, or differs between releases.
#define MDACCEL_OPEN_ANY_MEMBER(Style, member)                                     \
  auto member##_in(const LAMMPS_NS::Style* style);                                 \
  template <auto pointer>                                                          \
  struct Names_##Style##_##member {                                                \
    friend auto member##_in(const LAMMPS_NS::Style* /*style*/) { return pointer; } \
  };                                                                               \
  template struct Names_##Style##_##member<&LAMMPS_NS::Style::member>

// NOLINTEND(bugprone-macro-parentheses)
