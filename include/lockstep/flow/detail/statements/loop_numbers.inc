// Pushes the numbers 1 to 16 many times over: a function may have that many loops, and a file about
// two thousand.

#define LOCKSTEP_LOOP_NUMBER 1
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 2
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 3
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 4
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 5
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 6
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 7
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 8
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 9
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 10
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 11
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 12
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 13
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 14
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 15
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")
#define LOCKSTEP_LOOP_NUMBER 16
#pragma push_macro("LOCKSTEP_LOOP_NUMBER")

#if __INCLUDE_LEVEL__ < 150
#include <lockstep/flow/detail/statements/loop_numbers.inc>
#endif
