#include "geryon/source.h"

#include <set>
#include <sstream>
#include <utility>

namespace geryon {
namespace {

void append_file(const std::string& path, const FileReader& read, std::set<std::string>& seen, std::string& text) {
  if (!seen.insert(path).second) return;
  const auto mark_line = [&](int number) { text += "#line " + std::to_string(number) + " \"" + path + "\"\n"; };
  constexpr std::string_view include = "#include \"";
  std::istringstream lines{std::string(read(path))};
  mark_line(1);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.rfind(include, 0) == 0) {
      append_file(line.substr(include.size(), line.find('"', include.size()) - include.size()), read, seen, text);
      mark_line(number + 1);
    } else {
      text += (line == "#pragma once" ? "" : line) + '\n';
    }
  }
}

Parameter parse_parameter(const std::string& declaration) {
  std::istringstream words(declaration);
  std::string type;
  std::string name;
  for (std::string word; words >> word;) type = std::exchange(name, word);
  if (declaration.find('*') != std::string::npos) return {name, Argument::Kind::memory};
  if (type == "int" || type == "uint" || type == "int64")
    return {name, Argument::Kind::integer, type == "int64" ? 8U : 4U};
  if (type == "float" || type == "double") return {name, Argument::Kind::floating, type == "double" ? 8U : 4U};
  return {name, Argument::Kind::record};
}

}  // namespace

std::string assemble(const Defines& defines, const std::vector<std::string>& files, const FileReader& read) {
  std::string text;
  for (const auto& [name, value] : defines) text.append("#define ").append(name).append(" ").append(value) += '\n';
  std::set<std::string> seen;
  for (const std::string& path : files) append_file(path, read, seen, text);
  return text;
}

std::string with_prologue(std::string source, std::string_view statement) {
  constexpr std::string_view opening = "KERNEL ";
  for (std::size_t at = source.find(opening); at != std::string::npos; at = source.find(opening, at + 1)) {
    // Its definition as a macro starts no kernel, and nor does a comment.
    const std::size_t line = source.rfind('\n', at) + 1;
    if (source.find_first_of("#/", line) > at) source.insert(source.find('{', at) + 1, statement);
  }
  return source;
}

std::vector<Parameter> parameters_of(const std::string& source, const std::string& kernel) {
  const std::string opening = "KERNEL " + kernel + "(";
  const std::size_t found = source.find(opening);
  if (found == std::string::npos) throw Error("the source has no kernel " + kernel);
  const std::size_t start = found + opening.size();
  std::istringstream list(source.substr(start, source.find(')', start) - start));
  std::vector<Parameter> parameters;
  for (std::string declaration; std::getline(list, declaration, ',');) {
    parameters.push_back(parse_parameter(declaration));
  }
  return parameters;
}

}  // namespace geryon
