#define ONE 10
