/* What formulas do with text, which is UTF-8. A character is a code point. */
#ifndef SECSTREAM_TEXT_H
#define SECSTREAM_TEXT_H

#include "value.h"

/* In the order of UTF-16, as Java sorts. */
int ss_text_compare(secstream_bytes left, secstream_bytes right);
size_t ss_text_characters(secstream_bytes text);
secstream_bytes ss_text_substring(secstream_bytes text, uint64_t skipped, uint64_t kept);
bool ss_text_like(secstream_bytes text, secstream_bytes pattern, secstream_bytes escape);

/* The empty delimiter stands for ASCII white space. */
bool ss_text_has_token(secstream_bytes text, secstream_bytes token, secstream_bytes delimiter);

/* The part at a place from 1, or the empty text, and how many there are. */
secstream_bytes ss_text_part(secstream_bytes text, secstream_bytes delimiter, uint64_t place,
                             uint64_t *parts);

secstream_bytes ss_text_join(ss_workspace *work, secstream_bytes left, secstream_bytes right);
secstream_bytes ss_text_in_case(ss_workspace *work, const secstream_locale *locale,
                                secstream_bytes text, bool upper);
ss_number ss_text_to_number(ss_workspace *work, secstream_bytes text);

#endif
