#include "zones.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "bytes.h"
#include "folder.h"
#include "zone_rule.h"

enum { HEADER_BYTES = 44, COUNTS_AT = 20, TYPE_BYTES = 6 };

/* One of a file's two sections: with times of 4 bytes, and then with times of 8. */
typedef struct {
  size_t changes;
  size_t types;
  const uint8_t *times;
  const uint8_t *type_after;
  const uint8_t *type_table;
  size_t end;
} section;

static bool read_section(const sl_buffer *file, size_t start, size_t time_bytes, section *out) {
  if (file->length - start < HEADER_BYTES || memcmp(file->data + start, "TZif", 4) != 0) {
    return false;
  }
  enum { UTC_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, LETTERS, COUNTS };
  uint64_t count[COUNTS];
  for (size_t i = 0; i < COUNTS; i++) {
    count[i] = ss_read_big_endian(file->data + start + COUNTS_AT + 4 * i, 4);
  }
  uint64_t end = start + HEADER_BYTES + count[CHANGES] * (time_bytes + 1) +
                 count[TYPES] * TYPE_BYTES + count[LETTERS] + count[LEAPS] * (time_bytes + 4) +
                 count[STANDARD_FLAGS] + count[UTC_FLAGS];
  if (end > file->length) {
    return false;
  }
  out->changes = (size_t)count[CHANGES];
  out->types = (size_t)count[TYPES];
  out->times = file->data + start + HEADER_BYTES;
  out->type_after = out->times + out->changes * time_bytes;
  out->type_table = out->type_after + out->changes;
  out->end = (size_t)end;
  return true;
}

static bool offset_in(const sl_buffer *file, int64_t second, int32_t *offset) {
  section table;
  if (!read_section(file, 0, 4, &table) || !read_section(file, table.end, 8, &table)) {
    return false;
  }
  size_t past = table.changes;
  while (past > 0 && (int64_t)ss_read_big_endian(table.times + 8 * (past - 1), 8) > second) {
    past--;
  }
  const char *footer = (const char *)file->data + table.end;
  if (past == table.changes && footer[0] == '\n' && footer[1] != '\n') {
    return sl_offset_by_rule(footer + 1, second, offset);
  }
  size_t type = past == 0 ? 0 : table.type_after[past - 1];
  if (type >= table.types) {
    return false;
  }
  *offset = (int32_t)ss_read_big_endian(table.type_table + TYPE_BYTES * type, 4);
  return true;
}

static bool load(sl_zones *zones, secstream_bytes zone) {
  sl_zones_free(zones);
  const char *database = secure_getenv("TZDIR");
  sl_folder folder = {.path = "",
                      .descriptor = open(database != NULL ? database : "/usr/share/zoneinfo",
                                         O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  bool loaded =
      folder.descriptor >= 0 && sl_append(&zones->name, zone.data, zone.length) &&
      zones->name.data[0] != '/' && strchr((char *)zones->name.data, '.') == NULL &&
      sl_folder_read(&folder, (char *)zones->name.data, &zones->file, NULL) == SECSTREAM_OK;
  if (folder.descriptor >= 0) {
    close(folder.descriptor);
  }
  if (!loaded) {
    sl_zones_free(zones);
  }
  return loaded;
}

bool sl_zone_offset(void *context, secstream_bytes zone, int64_t millis, int32_t *seconds) {
  sl_zones *zones = context;
  bool loaded = zones->name.length > 0 && sl_spells(zone, (const char *)zones->name.data);
  return (loaded || load(zones, zone)) &&
         offset_in(&zones->file, ss_floor_div(millis, 1000), seconds);
}

void sl_zones_free(sl_zones *zones) {
  sl_discard(&zones->name);
  sl_discard(&zones->file);
}
