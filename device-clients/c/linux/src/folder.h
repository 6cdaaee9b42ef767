/* A device's folder: files that only their owner can read, and that a power cut leaves whole. */
#ifndef SECSTREAM_LINUX_FOLDER_H
#define SECSTREAM_LINUX_FOLDER_H

#include "buffer.h"
#include "report.h"

/* The Java client has the same. */
#define SL_IDENTITY_FILE "identity.pem"
#define SL_ENROLLING_FILE "enrolling.pem"
#define SL_SERVER_FILE "server.url"
#define SL_BUNDLE_FILE "keys.bundle"

typedef struct {
  char *path;
  int descriptor;
  int lock;
} sl_folder;

/* Locks it against every other client, the Java one too. Close it even if this fails. */
secstream_status sl_folder_open(sl_folder *folder, const char *path, bool create,
                                secstream_linux_error *error);

void sl_folder_close(sl_folder *folder);

/* Whether the folder at this path has the file; if not, `errno` says why. It needs no lock. */
bool sl_folder_has(const char *path, const char *name);

secstream_status sl_folder_read(const sl_folder *folder, const char *name, sl_buffer *content,
                                secstream_linux_error *error);

/* Replaces the file at once, with the content and then zeros up to `size`. */
secstream_status sl_folder_write(const sl_folder *folder, const char *name, secstream_bytes content,
                                 size_t size, secstream_linux_error *error);

/* Describes `errno` as the failure of an action such as "read". */
secstream_status sl_folder_failure(const sl_folder *folder, const char *action, const char *name,
                                   secstream_linux_error *error);

bool sl_write_at(int file, size_t offset, const uint8_t *data, size_t length);

#endif
