// Plays a pattern under Conway's rule with lifelib's HashLife, and prints its population modulo a prime.
// Usage: FILE.mc GENERATIONS.
#include "pattern2.h"
#include <cstdlib>

int main(int, char **args) {
    apg::lifetree<uint32_t, 1> tree(2000);
    apg::pattern start(&tree, args[1]);
    printf("%u\n", start.advance(std::strtoull(args[2], nullptr, 10)).popcount(1000000007));
}
