# The check of the layers refuses each kind of wrong include, and says which it is.

function(expect file include message)
  file(REMOVE_RECURSE ${SCRATCH})
  foreach(header IN ITEMS src/dense/factor/lu.hpp src/flow/tape.hpp include/lockstep/core/detail/bits.hpp)
    file(WRITE ${SCRATCH}/${header} "")
  endforeach()
  file(WRITE ${SCRATCH}/${file} "#include ${include}\n")
  execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${SCRATCH} -P ${CMAKE_CURRENT_LIST_DIR}/../cmake/Layers.cmake
                  RESULT_VARIABLE status ERROR_VARIABLE said)
  string(REGEX REPLACE "[ \n]+" " " said "${said}")
  if(status EQUAL 0 OR NOT said MATCHES "${message}")
    message(SEND_ERROR "${file} should be refused with '${message}', but: ${said}")
  endif()
endfunction()

expect(src/dense/level3/trsm.cpp [["dense/factor/lu.hpp"]] "factor is not below level3")
expect(backends/cpu/backend.cpp [["dense/factor/lu.hpp"]] "factor is not below backends")
expect(src/dense/factor/qr.cpp [["flow/tape.hpp"]] "flow is not below factor")
expect(perf/main.cpp <lockstep/core/detail/bits.hpp> "only the API and src/inspect")
expect(perf/main.cpp [["dense/factor/lu.hpp"]] "only the API and src/inspect")
expect(src/new/topic.cpp <vector> "is in no layer")
