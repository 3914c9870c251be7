/* Where `main` is in a program that has no symbols. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The address that the code at the entry point hands to the C library as its first argument; 0 if that cannot be told.
 * `size` bytes of that code can be read. */
uint64_t nl_main_address(const unsigned char *code, size_t size, uint64_t entry);
