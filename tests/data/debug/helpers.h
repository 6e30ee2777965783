#define TWICE(x) ((x) + (x))

int square(int value)
{
    int result = value * value;
    return result;
}
