/* What outlasts a power cut: the bundle, in one of two flash blocks, and the outbox in the rest. */
#ifndef EXAMPLE_STORAGE_H
#define EXAMPLE_STORAGE_H

#include "secstream.h"

extern const secstream_storage OUTBOX_STORAGE;

/* The bundle that was last committed, in flash; empty if there is none. */
secstream_bytes stored_bundle(void);

/* Copies a bundle into the other block, and returns the copy; empty if it does not fit. */
secstream_bytes stage_bundle(secstream_bytes bundle);

/* Makes that copy the stored bundle, and erases the one before. */
void commit_bundle(secstream_bytes staged);

void erase_bundles(void);

#endif
