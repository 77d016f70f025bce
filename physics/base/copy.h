// Copies of many ranges of memory that are not in the cache. One stream of loads leaves a core waiting for most of the
// time, so the ranges are collected in a queue, and several parts of that are then copied in turns.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COPY_QUEUE_BLOCKS 512

typedef struct CopyBlock {
    char *to;
    const char *from;
    size_t size;
} CopyBlock;

typedef struct CopyQueue {
    bool to_cold;
    uint32_t count;
    CopyBlock blocks[COPY_QUEUE_BLOCKS];
} CopyQueue;

// `to_cold` is for memory that nobody is about to read. Where the CPU allows, the copy then neither fetches the lines
// that it overwrites nor pushes others out of the cache.
void copy_queue_open(CopyQueue *queue, bool to_cold);

// As memcpy(), but the bytes may move at any time up to the next copy_queue_finish().
void copy_queue_add(CopyQueue *queue, void *to, const void *from, size_t size);

// Leaves the queue empty, and open.
void copy_queue_finish(CopyQueue *queue);
