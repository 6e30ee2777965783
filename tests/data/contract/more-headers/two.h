#define TWO 20
