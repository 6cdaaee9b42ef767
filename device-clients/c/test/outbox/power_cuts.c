/* Cuts the power at every byte of a seeded workload, and again soon after, and checks the outbox.
 */
#include "flash.h"

#include <limits.h>
#include <string.h>

enum { STEPS = 70, MOST_ENVELOPES = 3 * STEPS, MOST_LENGTH = 90, SECOND_CUT_WITHIN = 300 };

/* What a power cut may do to an envelope. */
typedef enum { GONE, HELD, EITHER } fate;

typedef struct {
  flash chip;
  secstream_outbox outbox;
  uint32_t seed;
  uint32_t made;
  fate now[MOST_ENVELOPES];
  fate after_cut[MOST_ENVELOPES];
} world;

static const char TOPIC[] = "app.readings";

/* An envelope and its route follow from its number, which is its key set. */
static size_t envelope_of(uint32_t number, uint8_t *out, secstream_route *route) {
  uint32_t seed = number * 7919U;
  size_t length = 1 + random_below(&seed, MOST_LENGTH);
  for (size_t i = 0; i < length; i++) {
    out[i] = number % 5 == 0 ? 0xFF : (uint8_t)random_below(&seed, 256);
  }
  *route = (secstream_route){.topic = TOPIC,
                             .topic_length = 1 + number % (sizeof TOPIC - 1),
                             .partition = number % 3,
                             .key_set = number};
  return length;
}

static void require_unchanged(const secstream_outbox_entry *entry, const uint8_t *bytes) {
  uint8_t expected[MOST_LENGTH];
  secstream_route route;
  REQUIRE(entry->length == envelope_of((uint32_t)entry->key_set, expected, &route));
  REQUIRE(memcmp(bytes, expected, entry->length) == 0);
  REQUIRE(entry->partition == route.partition && strlen(entry->topic) == route.topic_length);
  REQUIRE(memcmp(entry->topic, TOPIC, route.topic_length) == 0);
}

static void settle(world *w) { memcpy(w->after_cut, w->now, sizeof w->now); }

static void note(world *w, uint64_t number, fate next, secstream_status status) {
  REQUIRE(status == (w->chip.dead ? SECSTREAM_STORAGE_FAILED : SECSTREAM_OK));
  w->now[number] = next;
  w->after_cut[number] = w->chip.dead || w->chip.kind.cached ? EITHER : next;
}

static void add_one(world *w) {
  uint8_t bytes[MOST_LENGTH];
  secstream_route route;
  size_t length = envelope_of(w->made, bytes, &route);
  secstream_status status =
      secstream_outbox_add(&w->outbox, &route, (secstream_bytes){bytes, length});
  if (status == SECSTREAM_FULL) {
    REQUIRE(w->outbox.count > 0);
  } else {
    note(w, w->made++, HELD, status);
  }
}

/* Mostly the oldest, as Kafka confirms them. */
static void remove_one(world *w) {
  secstream_outbox_entry entry = {0};
  uint8_t bytes[MOST_LENGTH];
  uint32_t skipped = random_below(&w->seed, 4) == 0 ? 1 : 0;
  if (w->outbox.count > skipped) {
    for (uint32_t i = 0; i <= skipped; i++) {
      REQUIRE(secstream_outbox_next(&w->outbox, entry.id, &entry, bytes, sizeof bytes) ==
              SECSTREAM_OK);
    }
    require_unchanged(&entry, bytes);
    REQUIRE(w->now[entry.key_set] == HELD);
    note(w, entry.key_set, GONE, secstream_outbox_remove(&w->outbox, entry.id));
  }
}

static void work(world *w) {
  for (int step = 0; step < STEPS && !w->chip.dead; step++) {
    /* It fills up, and then it drains. */
    if (random_below(&w->seed, 10) < (step % 35 < 22 ? 9U : 1U)) {
      add_one(w);
    } else {
      remove_one(w);
    }
    if (!w->chip.dead && step % 3 == 0 && secstream_outbox_sync(&w->outbox) == SECSTREAM_OK) {
      settle(w);
    }
  }
}

static void require_what_was_promised(world *w) {
  memset(w->now, 0, sizeof w->now);
  secstream_outbox_entry entry = {0};
  uint8_t bytes[MOST_LENGTH];
  uint32_t count = 0;
  uint64_t least = 0;
  while (secstream_outbox_next(&w->outbox, entry.id, &entry, bytes, sizeof bytes) == SECSTREAM_OK) {
    REQUIRE(entry.key_set >= least && entry.key_set < w->made);
    require_unchanged(&entry, bytes);
    w->now[entry.key_set] = HELD;
    least = entry.key_set + 1;
    count++;
  }
  REQUIRE(count == w->outbox.count);
  REQUIRE(w->chip.kind.cached || w->outbox.damaged == 0);
  for (uint32_t number = 0; number < w->made; number++) {
    REQUIRE(w->after_cut[number] == EITHER || w->after_cut[number] == w->now[number]);
  }
}

static void boot(world *w, long power) {
  bool was_cut = w->chip.dead;
  flash_power_on(&w->chip, power);
  secstream_storage storage = flash_storage(&w->chip);
  secstream_status status = secstream_outbox_open(&w->outbox, &storage);
  REQUIRE(status == (w->chip.dead ? SECSTREAM_STORAGE_FAILED : SECSTREAM_OK));
  if (!w->chip.dead) {
    require_what_was_promised(w);
    if (was_cut) {
      settle(w);
    }
  }
}

/* Returns how many bytes the first life wrote or erased. */
static long live(flash_kind kind, long cut) {
  world w = {.seed = 1};
  flash_make(&w.chip, kind, (uint32_t)cut);
  boot(&w, cut);
  work(&w);
  long used = cut - w.chip.power;
  boot(&w, random_below(&w.chip.seed, SECOND_CUT_WITHIN));
  work(&w);
  boot(&w, NEVER);
  while (w.outbox.count > 0) {
    remove_one(&w);
  }
  add_one(&w);
  boot(&w, NEVER);
  REQUIRE(w.outbox.count == 1);
  return used;
}

int main(void) {
  const flash_kind kinds[] = {
      {4, 320, 1, false}, {3, 384, 8, false}, {2, 512, 32, false}, {4, 320, 4, true}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    long total = live(kinds[i], INT_MAX);
    /* The workload goes all the way round the ring. */
    REQUIRE(total > 2L * kinds[i].blocks * kinds[i].block_bytes);
    for (long cut = 0; cut < total; cut++) {
      live(kinds[i], cut);
    }
    printf("units of %u bytes: %ld cuts\n", (unsigned)kinds[i].write_bytes, total);
  }
  return 0;
}
