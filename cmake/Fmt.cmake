# Finds {fmt}, and sets LOCKSTEP_FMT to what an exported library links.

if(NOT TARGET fmt::fmt)
  find_package(fmt 9 REQUIRED)
endif()

# The installed package names the file and not the target, so that a program may have a {fmt} of
# its own in another version.
set(LOCKSTEP_FMT fmt::fmt)
get_target_property(is_imported fmt::fmt IMPORTED)
if(is_imported)
  get_target_property(fmt_file fmt::fmt LOCATION)
  set(LOCKSTEP_FMT $<BUILD_INTERFACE:fmt::fmt> $<INSTALL_INTERFACE:${fmt_file}>)
endif()
