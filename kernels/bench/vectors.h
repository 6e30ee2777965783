// VECTOR_OF(float, 4) is float4, and VECTOR_OF(float, 1) is float.
#define GLUE(a, b) a##b
#define JOIN(a, b) GLUE(a, b)
#define VECTOR_OF(scalar, lanes) JOIN(WITH_LANES_, lanes)(scalar)
#define WITH_LANES_1(scalar) scalar
#define WITH_LANES_2(scalar) scalar##2
#define WITH_LANES_4(scalar) scalar##4
#define WITH_LANES_8(scalar) scalar##8
#define WITH_LANES_16(scalar) scalar##16
