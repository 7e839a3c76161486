/* Heron's method: `heron N` prints the square root of N. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    if (count != 2) return 2;
    double square = atof(words[1]), root = square + 1;
    for (int round = 0; round < 100; round++) root = (root + square / root) / 2;
    printf("%.17g\n", root);
    return 0;
}
