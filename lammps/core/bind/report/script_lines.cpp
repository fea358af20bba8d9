#include "lammps/core/bind/report/script_lines.h"

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "input.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::Input;

// Input keeps its stack of open files private. An explicit instantiation may name such members.
std::vector<FILE*> open_files_of(const Input& input);

template <FILE** Input::*files, int Input::*count>
struct InputMembers {
  friend std::vector<FILE*> open_files_of(const Input& input) { return {input.*files, input.*files + input.*count}; }
};
template struct InputMembers<&Input::infiles, &Input::nfile>;

// A larger file would take too long to read again after each run.
constexpr std::uintmax_t most_script_bytes = 1 << 22;
// LAMMPS nests no deeper, so more would be a loop that it has not followed.
constexpr int deepest_include = 16;

// Reads one command, with its continued lines joined, and returns how many lines that took.
int read_script_command(std::istream& file, std::string& text) {
  text.clear();
  int lines = 0;
  for (std::string line; std::getline(file, line);) {
    ++lines;
    text += line.erase(line.find_last_not_of(" \t\r") + 1);
    std::size_t triple_quotes = 0;
    for (std::size_t at = 0; (at = text.find(R"(""")", at)) != std::string::npos; at += 3) ++triple_quotes;
    if (!line.empty() && line.back() == '&') {
      text.pop_back();
    } else if (triple_quotes % 2 != 0) {
      text += ' ';
    } else {
      break;
    }
  }
  return lines;
}

// Cuts off the comment, and leaves single spaces between the words.
std::string bare_command(const std::string& text) {
  std::string bare;
  char quote = 0;
  for (const char letter : text) {
    if (letter == '#' && quote == 0) break;
    if ((letter == '"' || letter == '\'') && (quote == 0 || quote == letter)) quote = quote == 0 ? letter : '\0';
    if (static_cast<unsigned char>(letter) > ' ') {
      bare += letter;
    } else if (!bare.empty() && bare.back() != ' ') {
      bare += ' ';
    }
  }
  return bare.erase(bare.find_last_not_of(' ') + 1);
}

// Splits a bare command, and takes the quotes off its words. LAMMPS's utils::split_words loses its place after a quoted
// word, and then throws or reads past the end.
std::vector<std::string> words_of(const std::string& command) {
  std::vector<std::string> words;
  for (std::size_t start = 0; (start = command.find_first_not_of(' ', start)) != std::string::npos;) {
    const bool is_quoted = command[start] == '"' || command[start] == '\'';
    const std::string quote = command.substr(start, !is_quoted ? 0 : command.compare(start, 3, R"(""")") == 0 ? 3 : 1);
    start += quote.size();
    const std::size_t end = std::min(command.find(is_quoted ? quote : " ", start), command.size());
    words.push_back(command.substr(start, end - start));
    start = end + quote.size();
  }
  return words;
}

// Goes through the input in LAMMPS's order, and collects the commands that may be the wanted one.
class ScriptSearch {
 public:
  ScriptSearch(LAMMPS* lmp, const std::vector<std::string>& wanted)
      : open_(open_files_of(*lmp->input)), wanted_(wanted) {
    read_open_file(0);
  }

  std::optional<ScriptLine> result() const {
    std::vector<const Find*> possible;
    for (const Find& find : finds_) {
      if (has_jumps_ || find.has_been_read) possible.push_back(&find);
    }
    // An unreadable file may hold the command, but in a straight script not if a certain one comes after it.
    if (!has_jumps_ && !possible.empty() && possible.back()->is_certain) return possible.back()->line;
    const auto is_line = [](const Find* find) { return find->line.has_value(); };
    if (std::count_if(possible.begin(), possible.end(), is_line) != 1) return std::nullopt;
    return possible.back()->line;
  }

 private:
  struct Find {
    /// This is empty for a file that cannot be read.
    std::optional<ScriptLine> line;
    /// This is false if the command depends on a condition, or is known to be the wanted one only by a variable.
    bool is_certain;
    bool has_been_read;
  };

  // The name of an open file is known only to the operating system.
  void read_open_file(int level) {
    if (level >= static_cast<int>(open_.size())) return;
    FILE* file = open_[level];
    std::error_code failure;
    const std::filesystem::path path =
        file != nullptr ? std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(fileno(file)), failure) : "";
    const long position = file != nullptr ? std::ftell(file) : 0;
    if (position > 0 && read_file(std::filesystem::proximate(path, failure), 0, level, position)) return;
    finds_.push_back({std::nullopt, false, true});
    read_open_file(level + 1);
  }

  // LAMMPS is at `position` in a file that is open at `level`. Returns false if the file cannot be read.
  bool read_file(const std::filesystem::path& path, int depth, int level = -1, long position = -1) {
    std::error_code failure;
    if (depth > deepest_include || std::filesystem::file_size(path, failure) > most_script_bytes) return false;
    std::ifstream file(path);
    std::string text;
    for (int number = 1, lines = 0; (lines = read_script_command(file, text)) > 0; number += lines) {
      const bool is_present = level >= 0 && (file.eof() || file.tellg() >= position);
      const bool opens_next = is_present && level + 1 < static_cast<int>(open_.size());
      const ScriptLine line{path.string(), number, bare_command(text)};
      opens_next ? read_open_file(level + 1) : take(line, line.text, depth);
      if (!is_present) continue;
      level = -1;
      has_passed_present_ = true;
    }
    return file.is_open();
  }

  // `command` is the line's text, or one of the commands that this holds in quotes.
  void take(const ScriptLine& line, const std::string& command, int depth) {
    const std::string first = command.substr(0, command.find(' '));
    has_jumps_ = has_jumps_ || first == "jump" || first == "label";
    const bool holds_commands = first == "if" || first == "run" || first == "partition";
    if (!holds_commands && first != "include" && first != wanted_[0]) return;
    const std::vector<std::string> words = words_of(command);
    if (first == "include") {
      if (words.size() != 2 || !read_file(words[1], depth + 1))
        finds_.push_back({std::nullopt, false, !has_passed_present_});
    } else if (first == wanted_[0]) {
      compare(line, words);
    } else {
      const Temporarily conditional(is_conditional_, true);
      if (first == "partition" && words.size() > 3)
        return take(line, command.substr(command.find(' ', command.find(' ', first.size() + 1) + 1) + 1), depth);
      for (std::size_t k = 1; k < words.size(); ++k) take(line, bare_command(words[k]), depth);
    }
  }

  void compare(const ScriptLine& line, const std::vector<std::string>& words) {
    bool is_certain = !is_conditional_;
    for (std::size_t k = 1; k < wanted_.size(); ++k) {
      const bool is_variable = k < words.size() && words[k].find('$') != std::string::npos;
      if (wanted_[k].empty() || (k < words.size() && plain_name(words[k]) == wanted_[k])) continue;
      if (!is_variable) return;
      is_certain = false;
      // A variable may stand for several words.
      if (k + 1 == words.size()) break;
    }
    finds_.push_back({line, is_certain, !has_passed_present_});
  }

  std::vector<FILE*> open_;
  const std::vector<std::string>& wanted_;
  std::vector<Find> finds_;
  bool has_jumps_ = false;
  bool has_passed_present_ = false;
  bool is_conditional_ = false;
};

}  // namespace

std::optional<ScriptLine> find_in_script(LAMMPS* lmp, const std::vector<std::string>& words) {
  return ScriptSearch(lmp, words).result();
}

}  // namespace mdaccel::lammps
