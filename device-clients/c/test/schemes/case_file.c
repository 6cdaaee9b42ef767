#include "case_file.h"

#include <string.h>

static bool is_part_of_word(int byte) { return byte > ' '; }

static int begin_word(case_file *file) {
  bool in_comment = false;
  for (;;) {
    int byte = file->next_byte(file->source);
    in_comment = byte == '#' || (in_comment && byte != '\n');
    if (byte < 0 || (!in_comment && is_part_of_word(byte))) {
      return byte;
    }
  }
}

static bool read_word(case_file *file, char *word) {
  size_t length = 0;
  for (int byte = begin_word(file); is_part_of_word(byte); byte = file->next_byte(file->source)) {
    if (length + 1 < CASE_WORD_BYTES) {
      word[length++] = (char)byte;
    }
  }
  word[length] = 0;
  return length > 0;
}

uint64_t case_number(case_file *file) {
  uint64_t number = 0;
  for (int byte = begin_word(file); is_part_of_word(byte); byte = file->next_byte(file->source)) {
    file->malformed |= byte < '0' || byte > '9';
    number = 10 * number + (uint64_t)(byte - '0');
  }
  return number;
}

static ss_plain read_hex(case_file *file, uint8_t *room, size_t capacity) {
  const char *hex = "0123456789abcdef";
  int byte = begin_word(file);
  bool null = byte == 'n';
  bool empty = null || byte == '-';
  size_t digits = 0;
  for (; is_part_of_word(byte); byte = file->next_byte(file->source)) {
    const char *digit = strchr(hex, byte);
    if (digit != NULL && digits / 2 < capacity) {
      room[digits / 2] = (uint8_t)((digits % 2 == 0 ? 0 : room[digits / 2] << 4) | (digit - hex));
      digits++;
    } else {
      file->malformed |= !empty;
    }
  }
  return (ss_plain){{room, digits / 2}, null};
}

ss_plain case_value(case_file *file, uint8_t *room) {
  return read_hex(file, room, CASE_VALUE_BYTES);
}

static bool read_bytes_field(case_file *file, const char *word) {
  ss_column *column = &file->column;
  const struct {
    const char *name;
    secstream_bytes *field;
  } fields[] = {{"key", &column->key},   {"pseudonym", &column->pseudonym},
                {"boot", &column->boot}, {"stream", &column->stream},
                {"min", &column->min},   {"delimiter", &column->delimiter},
                {"max", &column->max}};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    if (strcmp(word, fields[i].name) == 0) {
      *fields[i].field =
          read_hex(file, file->column_bytes + file->used, CASE_COLUMN_BYTES - file->used).bytes;
      file->used += fields[i].field->length;
      return true;
    }
  }
  return false;
}

static bool read_field(case_file *file, const char *word) {
  ss_column *column = &file->column;
  if (strcmp(word, "column") == 0) {
    read_word(file, file->name);
    *column = (ss_column){.scheme = (ss_scheme_id)case_number(file)};
    file->used = 0;
  } else if (strcmp(word, "contract") == 0) {
    column->contract = case_number(file);
  } else if (strcmp(word, "place") == 0) {
    column->place = (uint32_t)case_number(file);
  } else if (strcmp(word, "max_plain_bytes") == 0) {
    column->max_plain_bytes = (size_t)case_number(file);
  } else if (strcmp(word, "total_bits") == 0) {
    column->total_bits = (uint32_t)case_number(file);
  } else if (strcmp(word, "value_bits") == 0) {
    column->value_bits = (uint32_t)case_number(file);
  } else if (strcmp(word, "max_terms") == 0) {
    column->max_terms = case_number(file);
  } else {
    return read_bytes_field(file, word);
  }
  return true;
}

bool case_next(case_file *file, char word[CASE_WORD_BYTES]) {
  while (!file->malformed && read_word(file, word)) {
    if (!read_field(file, word)) {
      return true;
    }
  }
  return false;
}
