// Stands for another compiler's OpenMP runtime, inside a parallel region. Its symbols have a
// version of their own, as a real one's do, so the drop-in library's calls do not bind to them.

extern "C" int omp_get_active_level() { return 1; }
extern "C" int omp_get_max_active_levels() { return 1; }
