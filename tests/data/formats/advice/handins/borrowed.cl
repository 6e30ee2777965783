#include "../solution.cl"
