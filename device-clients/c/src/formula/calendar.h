/* Times on the wall clock of a zone, in the proleptic Gregorian calendar. */
#ifndef SECSTREAM_CALENDAR_H
#define SECSTREAM_CALENDAR_H

#include "secstream.h"
#include "workspace.h"

/* Times within a formula stay below this, in both directions: about two million years. */
#define SS_MAX_MILLIS (INT64_C(1) << 56)

typedef struct {
  ss_workspace *work; /* fails with SECSTREAM_LEFT_OUT if the zone is unknown */
  const secstream_locale *locale;
  secstream_bytes name;
} ss_zone;

/* `unit` and `field` are names of the Java enums CalendarUnit and CalendarField. */
int64_t ss_calendar_floor(const ss_zone *zone, int64_t millis, secstream_bytes unit);
int64_t ss_calendar_extract(const ss_zone *zone, int64_t millis, secstream_bytes field);

#endif
