#include "folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <openssl/crypto.h>

/* One name will do, since the folder is locked and a client writes one file at a time. */
static const char DRAFT_FILE[] = ".draft";
static const char LOCK_FILE[] = "lock";

static bool make_one(const char *path) {
  if (mkdir(path, S_IRWXU) != 0) {
    return errno == EEXIST;
  }
  char above[PATH_MAX];
  (void)snprintf(above, sizeof above, "%s/..", path);
  int parent = open(above, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (parent >= 0) {
    fsync(parent);
    close(parent);
  }
  return true;
}

static bool make_all(char *path) {
  bool made = true;
  for (char *end = path; made && *end != 0; end++) {
    if (*end == '/' && end != path) {
      *end = 0;
      made = make_one(path);
      *end = '/';
    }
  }
  return made && make_one(path);
}

secstream_status sl_folder_open(sl_folder *folder, const char *path, bool create,
                                secstream_linux_error *error) {
  *folder = (sl_folder){.path = strdup(path), .descriptor = -1, .lock = -1};
  if (folder->path == NULL) {
    return SL_OUT_OF_MEMORY(error);
  }
  if (!create || make_all(folder->path)) {
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  }
  if (folder->descriptor < 0) {
    return sl_folder_failure(folder, "open", "", error);
  }
  folder->lock =
      openat(folder->descriptor, LOCK_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  /* Unlike flock, this kind meets Java's lock; unlike F_SETLK, it also meets one in this process.
   */
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (folder->lock >= 0 && fcntl(folder->lock, F_OFD_SETLK, &whole) == 0) {
    return SECSTREAM_OK;
  }
  if (folder->lock >= 0 && (errno == EAGAIN || errno == EACCES)) {
    return SL_FAIL(error, SECSTREAM_STORAGE_FAILED, "another client has %s open; close it first",
                   path);
  }
  return sl_folder_failure(folder, "write", LOCK_FILE, error);
}

void sl_folder_close(sl_folder *folder) {
  if (folder->path != NULL && folder->lock >= 0) {
    close(folder->lock);
  }
  if (folder->path != NULL && folder->descriptor >= 0) {
    close(folder->descriptor);
  }
  free(folder->path);
  folder->path = NULL;
}

bool sl_folder_has(const char *path, const char *name) {
  char file[PATH_MAX];
  (void)snprintf(file, sizeof file, "%s/%s", path, name);
  return access(file, F_OK) == 0;
}

secstream_status sl_folder_read(const sl_folder *folder, const char *name, sl_buffer *content,
                                secstream_linux_error *error) {
  int file = openat(folder->descriptor, name, O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return sl_folder_failure(folder, "read", name, error);
  }
  uint8_t chunk[4096];
  ssize_t length = 0;
  do {
    length = read(file, chunk, sizeof chunk);
  } while (length >= 0 && sl_append(content, chunk, (size_t)length) && length > 0);
  secstream_status status = length == 0 && !content->failed
                                ? SECSTREAM_OK
                                : sl_folder_failure(folder, "read", name, error);
  OPENSSL_cleanse(chunk, sizeof chunk);
  close(file);
  return status;
}

static bool reserve(int file, size_t size) {
  errno = size == 0 ? 0 : posix_fallocate(file, 0, (off_t)size);
  return errno == 0;
}

secstream_status sl_folder_write(const sl_folder *folder, const char *name, secstream_bytes content,
                                 size_t size, secstream_linux_error *error) {
  int in = folder->descriptor;
  unlinkat(in, DRAFT_FILE, 0);
  int file = openat(in, DRAFT_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) {
    return sl_folder_failure(folder, "write", name, error);
  }
  secstream_status status = SECSTREAM_OK;
  if (!reserve(file, size) || !sl_write_at(file, 0, content.data, content.length) ||
      fsync(file) != 0 || renameat(in, DRAFT_FILE, in, name) != 0 || fsync(in) != 0) {
    status = sl_folder_failure(folder, "write", name, error);
    unlinkat(in, DRAFT_FILE, 0);
  }
  close(file);
  return status;
}

secstream_status sl_folder_failure(const sl_folder *folder, const char *action, const char *name,
                                   secstream_linux_error *error) {
  return SL_FAIL(error, SECSTREAM_STORAGE_FAILED, "cannot %s %s/%s: %s", action, folder->path, name,
                 strerror(errno));
}

bool sl_write_at(int file, size_t offset, const uint8_t *data, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t written = pwrite(file, data + done, length - done, (off_t)(offset + done));
    if (written < 0 && errno != EINTR) {
      return false;
    }
    done += written < 0 ? 0 : (size_t)written;
  }
  return true;
}
