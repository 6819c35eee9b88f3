#pragma once

#include <dlfcn.h>

#include <string>

namespace lockstep::perf {

/// A library that the tool can do without. It stays loaded, as its threads may outlive any scope.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name, int scope = RTLD_LOCAL)
      : handle_(dlopen(name.c_str(), RTLD_NOW | scope)),
        error_(handle_ != nullptr ? "" : dlerror()) {}

  [[nodiscard]] bool loaded() const { return handle_ != nullptr; }
  [[nodiscard]] const std::string& error() const { return error_; }

  /// Null if there is no such function.
  template <class Function>
  [[nodiscard]] Function* find(const char* symbol) const {
    return loaded() ? reinterpret_cast<Function*>(dlsym(handle_, symbol)) : nullptr;
  }

 private:
  void* handle_;
  std::string error_;
};

}  // namespace lockstep::perf
