/* The rule that ends a zone's file and holds for good, such as "CET-1CEST,M3.5.0,M10.5.0/3". */
#ifndef SECSTREAM_LINUX_ZONE_RULE_H
#define SECSTREAM_LINUX_ZONE_RULE_H

#include <stdbool.h>
#include <stdint.h>

/* False if the rule is malformed, or names its days otherwise than by month and weekday. */
bool sl_offset_by_rule(const char *rule, int64_t second, int32_t *offset);

#endif
