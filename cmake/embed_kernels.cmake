# Writes OUTPUT, a C++ file that holds the text of FILES under their paths from ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} text)
  string(APPEND entries "      {\"${name}\", R\"mdaccel(${text})mdaccel\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"lib/core/kernel_files.h\"

const std::map<std::string, std::string_view>& mdaccel::kernel_files() {
  static const std::map<std::string, std::string_view> files{
${entries}  };
  return files;
}
")
