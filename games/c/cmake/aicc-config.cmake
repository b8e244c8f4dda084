# What `find_package(aicc)` reads. It defines the targets aicc::static and aicc::shared, and aicc_generate().
#
# This folder stands beside `include`: in a binary archive, which also has `bin` and `lib`, or in a checkout's `games/c`.

if(TARGET aicc::static)
  return()
endif()
cmake_policy(VERSION 3.20...3.31)

get_filename_component(_aicc_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(_aicc_static "${CMAKE_STATIC_LIBRARY_PREFIX}aicc_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(_aicc_shared "${CMAKE_SHARED_LIBRARY_PREFIX}aicc_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(_aicc_release "${_aicc_root}/../../target/release")

find_path(AICC_LIBRARY_DIR "${_aicc_static}" PATHS "${_aicc_root}/lib" "${_aicc_release}"
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "The folder of aicc's libraries for the target platform")
find_program(AICC_EXECUTABLE aicc HINTS "${_aicc_root}/bin" NO_CMAKE_FIND_ROOT_PATH DOC "The aicc command")
option(AICC_STUDIO "Link the build that aicc studio can attach to, from the `studio` folder among the libraries" OFF)

set(_aicc_libraries "${AICC_LIBRARY_DIR}")
if(AICC_STUDIO AND EXISTS "${AICC_LIBRARY_DIR}/studio")
  set(_aicc_libraries "${AICC_LIBRARY_DIR}/studio")
endif()

if(NOT EXISTS "${_aicc_libraries}/${_aicc_static}")
  set(aicc_FOUND FALSE)
  set(aicc_NOT_FOUND_MESSAGE
    "There is no ${_aicc_static}. Run `cargo build --release -p aicc-c`, or set AICC_LIBRARY_DIR to its folder.")
  return()
endif()

# What `rustc --print native-static-libs` asks for, less what every C compiler links by itself.
if(WIN32)
  set(_aicc_system ntdll userenv ws2_32 dbghelp)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  set(_aicc_system "-framework CoreFoundation" "-framework CoreServices" iconv)
elseif(APPLE)
  set(_aicc_system iconv)
elseif(ANDROID)
  set(_aicc_system log dl m)
elseif(EMSCRIPTEN)
  set(_aicc_system "")
else()
  set(_aicc_system pthread ${CMAKE_DL_LIBS} m)
endif()

add_library(aicc::static STATIC IMPORTED)
set_target_properties(aicc::static PROPERTIES
  IMPORTED_LOCATION "${_aicc_libraries}/${_aicc_static}"
  INTERFACE_INCLUDE_DIRECTORIES "${_aicc_root}/include"
  INTERFACE_LINK_LIBRARIES "${_aicc_system}")

add_library(aicc::shared SHARED IMPORTED)
set_target_properties(aicc::shared PROPERTIES
  IMPORTED_LOCATION "${_aicc_libraries}/${_aicc_shared}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${_aicc_root}/include")
if(WIN32)
  set_target_properties(aicc::shared PROPERTIES
    IMPORTED_LOCATION "${_aicc_libraries}/aicc_c.dll"
    IMPORTED_IMPLIB "${_aicc_libraries}/${CMAKE_STATIC_LIBRARY_PREFIX}aicc_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
endif()

# aicc_generate(<target> [C <schema>...] [CXX <schema>...]
#               [BEHAVIOURS <file or folder>... [BLOB_DIR <folder>] [STRIP]] [SCHEMA_DIR <folder>] [DENY_WARNINGS])
#
# Before <target> is compiled, writes goblin.h or goblin.hpp for goblin.ron where it can include them, and builds the
# behaviours into BLOB_DIR, which is `ai` in the current binary folder by default. Call it once for a target.
function(aicc_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRIP;DENY_WARNINGS" "BLOB_DIR;SCHEMA_DIR" "C;CXX;BEHAVIOURS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "aicc_generate expects C, CXX or BEHAVIOURS before: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_C AND NOT DEFINED arg_CXX AND NOT DEFINED arg_BEHAVIOURS)
    message(FATAL_ERROR "aicc_generate has nothing to do: give it C, CXX or BEHAVIOURS.")
  elseif(NOT AICC_EXECUTABLE)
    message(FATAL_ERROR "The aicc command was not found. Install it, or set AICC_EXECUTABLE.")
  endif()

  set(options "")
  if(DEFINED arg_SCHEMA_DIR)
    list(APPEND options --schemas "${arg_SCHEMA_DIR}")
  endif()
  if(arg_DENY_WARNINGS)
    list(APPEND options --deny-warnings)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_aicc_include")
  set(commands "")
  set(headers "")
  set(keywords C CXX)
  set(languages c cpp)
  set(extensions h hpp)
  foreach(keyword language extension IN ZIP_LISTS keywords languages extensions)
    foreach(schema IN LISTS arg_${keyword})
      get_filename_component(name "${schema}" NAME_WLE)
      set(header "${folder}/${name}.${extension}")
      if(header IN_LIST headers)
        message(FATAL_ERROR "Two schemas would both become ${name}.${extension}. Rename one of them.")
      endif()
      list(APPEND headers "${header}")
      list(APPEND commands COMMAND "${AICC_EXECUTABLE}" gen ${language} "${schema}" --out "${header}" ${options})
    endforeach()
  endforeach()

  if(DEFINED arg_BEHAVIOURS)
    if(NOT DEFINED arg_BLOB_DIR)
      set(arg_BLOB_DIR ai)
    endif()
    get_filename_component(blobs "${arg_BLOB_DIR}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    if(arg_STRIP)
      list(APPEND options --strip)
    endif()
    list(APPEND commands COMMAND "${AICC_EXECUTABLE}" build ${arg_BEHAVIOURS} --out "${blobs}" ${options})
  endif()

  # Only aicc knows which files a schema or a tree uses, so it runs in every build. It touches no file that is up to date.
  add_custom_target(${target}_aicc ${commands}
    COMMENT "Running aicc for ${target}" BYPRODUCTS ${headers} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  add_dependencies(${target} ${target}_aicc)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  if(DEFINED arg_CXX)
    target_compile_features(${target} PUBLIC cxx_std_17)
  endif()
endfunction()
