/* Files that the assembler copies into the program. The compiler's -MMD does not see them, so the
 * Makefile must name each one. */
#pragma once

/* Defines the string `name` as the text of the file at `path`, from the root of the tree. */
#define EMBED_TEXT(name, path)                                                                     \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");        \
    __attribute__((visibility("hidden"))) extern const char name[] /* NOLINT: it is a name */
