#pragma once

#include <string>

namespace mdaccel::test {

/// These commands write the file wall.table into the working folder. Its table WALL is (3 - r)^3 from r = 0.5 to 3.
inline const std::string write_wall_table = R"(
  print WALL file wall.table screen no
  print "N 6" append wall.table screen no
  print " " append wall.table screen no
  print "1 0.5 15.625 18.75" append wall.table screen no
  print "2 1.0 8 12" append wall.table screen no
  print "3 1.5 3.375 6.75" append wall.table screen no
  print "4 2.0 1 3" append wall.table screen no
  print "5 2.5 0.125 0.75" append wall.table screen no
  print "6 3.0 0 0" append wall.table screen no
)";

}  // namespace mdaccel::test
