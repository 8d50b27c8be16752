#include "base/str.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *str_copy(const char *string) {
    return string ? memory_copy(string, strlen(string) + 1) : NULL;
}

void str_replace(char **owned, const char *string) {
    char *copy = str_copy(string);
    free(*owned);
    *owned = copy;
}

char *str_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = memory_new(size, 1);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void str_fit(char *buffer, size_t size, const char *string) {
    size_t length = strnlen(string, size - 1);
    while (length > 0 && ((unsigned char)string[length] & 0xC0) == 0x80)
        length--;
    memcpy(buffer, string, length);
    buffer[length] = '\0';
}

char *str_trim(char *string) {
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

void str_blank_zeros(char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '\0')
            bytes[i] = ' ';
}

size_t str_count(const char *bytes, size_t size, char character) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == character;
    return count;
}

bool str_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static int fold(char character) {
    return character == '_' || character == ' ' ? '-' : tolower((unsigned char)character);
}

bool str_same_name(const char *a, const char *b) {
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return *a == *b;
}
