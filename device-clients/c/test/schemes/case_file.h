/* Reads the words of a file like vectors.txt, with no heap, so that firmware can read one too. */
#ifndef SECSTREAM_CASE_FILE_H
#define SECSTREAM_CASE_FILE_H

#include "scheme.h"

enum { CASE_WORD_BYTES = 32, CASE_VALUE_BYTES = 1280, CASE_COLUMN_BYTES = 1536 };

typedef struct {
  int (*next_byte)(void *source); /* negative at the end */
  void *source;
  bool malformed;
  char name[CASE_WORD_BYTES];
  ss_column column;
  size_t used;
  uint8_t column_bytes[CASE_COLUMN_BYTES];
} case_file;

/* Takes in the lines that describe a column, and gives the first word of the next other line. */
bool case_next(case_file *file, char word[CASE_WORD_BYTES]);

uint64_t case_number(case_file *file);

/* Hex of up to CASE_VALUE_BYTES, "-" for no bytes, or "null". */
ss_plain case_value(case_file *file, uint8_t *room);

#endif
