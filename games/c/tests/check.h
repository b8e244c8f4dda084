/* What the C and C++ tests share. They run in the folder that holds the blobs. */

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aicc.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == AICC_RESULT_OK)

/* The call gives this error, with these words in its message. */
#define REFUSED(call, code, words) CHECK((call) == AICC_RESULT_##code && strstr(aicc_last_error(), words))

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nthe last error was: %s\n", file, line, condition, aicc_last_error());
    exit(1);
}

typedef struct Bytes {
    uint8_t data[16384];
    size_t length;
} Bytes;

static inline Bytes read_file(const char *path) {
    Bytes bytes;
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    bytes.length = fread(bytes.data, 1, sizeof bytes.data, file);
    CHECK(feof(file) && fclose(file) == 0);
    return bytes;
}

static inline AiccBehaviour load(AiccResult (*loader)(const void *, size_t, AiccBehaviour *), const char *path) {
    Bytes blob = read_file(path);
    AiccBehaviour behaviour;
    OK(loader(blob.data, blob.length, &behaviour));
    return behaviour;
}

/* The time of a tick, at ten a second. */
static inline AiccTime tenth(int tick) {
    return aicc_nanoseconds((uint64_t)tick * 100000000);
}

#endif
