/*
 * One walk over the contracts serves to check them, to measure and to build. While it only
 * measures, no memory is handed out, and each part is read into a variable that is then dropped.
 */
#include "bytes.h"
#include "device.h"
#include "formula/formula.h"
#include "wire.h"

enum { COLUMN_SCHEME = 1, COLUMN_FAMILY, COLUMN_SINGLE, COLUMN_PACKED, COLUMN_DELIMITER };
enum { PACKED_SLOTS = 1, PACKED_MAX_TERMS };
enum { SLOT_FIELD = 1, SLOT_PRESENCE, SLOT_RANGE };
enum { DEFAULT_FORMULA_BYTES = 2048, MAX_PACKED_BITS = 1 << 23, MAX_SUMMED = 65535 };

#define MAX_PERIOD_MILLIS (UINT64_C(1) << 61)

/* A budget gives each column that it serves the same number of items. */
typedef struct {
  size_t round_bytes; /* of one item for each column */
  size_t depth;
} share;

typedef struct {
  const secstream_config *config;
  const ss_bundle *bundle;
  const uint8_t *boot;
  uint8_t *memory;
  size_t used;
  share pools, caches, guesses;
  size_t guess_pool_bytes; /* of one pool item for each column that has guesses */
  size_t plain_bytes;
  size_t scratch_bytes;
  size_t number_bytes; /* of the widest number type */
  secstream_status status;
} layout;

size_t ss_size_sum(size_t left, size_t right) {
  return left > SIZE_MAX - right ? SIZE_MAX : left + right;
}

size_t ss_size_aligned(size_t bytes) {
  return ss_size_sum(bytes, (0 - bytes) % SS_ALIGNMENT);
}

static bool passes(layout *plan, secstream_status status) {
  if (plan->status == SECSTREAM_OK) {
    plan->status = status;
  }
  return plan->status == SECSTREAM_OK;
}

static bool require(layout *plan, bool condition) {
  return passes(plan, condition ? SECSTREAM_OK : SECSTREAM_BUNDLE_ALTERED) && condition;
}

static void *reserve(layout *plan, size_t count, size_t bytes) {
  void *place = plan->memory == NULL ? NULL : plan->memory + plan->used;
  size_t total = count > 0 && bytes > SIZE_MAX / count ? SIZE_MAX : count * bytes;
  plan->used = ss_size_sum(plan->used, ss_size_aligned(total));
  return place;
}

static size_t bit_length(uint64_t value) {
  size_t bits = 0;
  for (; value != 0; value >>= 1) {
    bits++;
  }
  return bits;
}

/* bitlength(|bound| * terms), multiplied out a byte at a time, since there is no workspace yet. */
static size_t product_bits(secstream_bytes bound, uint64_t terms) {
  bool negative = bound.length > 0 && bound.data[0] >= 0x80;
  uint32_t magnitude = negative;
  uint64_t carry = 0;
  size_t bits = 0;
  for (size_t i = 0; i < bound.length; i++, magnitude >>= 8) {
    magnitude += bound.data[bound.length - 1 - i] ^ (negative ? 0xffU : 0);
    uint64_t low = (terms & 0xff) * (magnitude & 0xff) + (carry & 0xff);
    carry = (carry >> 8) + (low >> 8) + (terms >> 8) * (magnitude & 0xff);
    bits = (low & 0xff) != 0 ? 8 * i + bit_length(low & 0xff) : bits;
  }
  return carry != 0 ? 8 * bound.length + bit_length(carry) : bits;
}

static size_t sum_bits(const ss_type *range, uint64_t terms) {
  return ss_larger(bit_length(terms),
                   ss_larger(product_bits(range->min, terms), product_bits(range->max, terms)));
}

/* Notes a number type, so that the workspace can hold its values. */
static size_t note_number(layout *plan, const ss_type *type) {
  size_t bytes = type->kind == SS_NUMBER ? ss_larger(ss_type_number_bytes(type) + 7, 8) : 0;
  plan->number_bytes = ss_larger(plan->number_bytes, bytes);
  return bytes;
}

static void read_slot(layout *plan, secstream_bytes contract, secstream_bytes message,
                      ss_lane *lane, ss_slot *slot) {
  ss_type range;
  ss_type type;
  if (!passes(plan, ss_wire_check(message, "202")) ||
      !passes(plan, ss_range_read(ss_wire_bytes(message, SLOT_RANGE), &range)) ||
      !passes(plan, ss_contract_field(contract, ss_wire_bytes(message, SLOT_FIELD), &slot->field,
                                      &type))) {
    return;
  }
  note_number(plan, &range);
  slot->presence = ss_wire_value(message, SLOT_PRESENCE) != 0;
  slot->scale = (uint16_t)range.scale;
  slot->bits = (uint32_t)sum_bits(&range, lane->column.max_terms) + 1;
  lane->column.value_bits = (uint32_t)(lane->reading_bits + sum_bits(&range, 1));
  lane->reading_bits += slot->bits;
  require(plan, slot->presence || (type.kind == SS_NUMBER && type.scale <= range.scale));
  require(plan, lane->reading_bits <= MAX_PACKED_BITS);
}

static void read_packed(layout *plan, secstream_bytes contract, secstream_bytes message,
                        ss_stream *stream, ss_lane *lane) {
  ss_scheme_id scheme = lane->column.scheme;
  bool gathers = stream->pack > 1 || stream->aggregate_millis > 0;
  lane->column.max_terms = ss_wire_value(message, PACKED_MAX_TERMS);
  lane->slot_count = ss_wire_count(message, PACKED_SLOTS);
  lane->slots = reserve(plan, lane->slot_count, sizeof(ss_slot));
  passes(plan, ss_wire_check(message, "20"));
  require(plan, lane->slot_count > 0 && lane->column.max_terms > 0);
  require(plan, scheme == SS_PLAIN || scheme == SS_PAILLIER || scheme == SS_PAILLIER_3072 ||
                    scheme == SS_PAILLIER_SUBGROUP || scheme == SS_SAHE ||
                    (scheme == SS_EC_ELGAMAL && !gathers));
  secstream_bytes slot;
  for (size_t i = 0; ss_wire_each(&message, PACKED_SLOTS, &slot); i++) {
    ss_slot dropped;
    read_slot(plan, contract, slot, lane, lane->slots != NULL ? &lane->slots[i] : &dropped);
  }
  if (require(plan, lane->reading_bits <= MAX_PACKED_BITS / stream->pack)) {
    lane->column.total_bits = (uint32_t)(lane->reading_bits * stream->pack);
    lane->width = 4 * ((size_t)lane->column.total_bits / 32 + 1);
  }
  if (stream->aggregate_millis > 0 && lane->column.max_terms < stream->max_readings) {
    stream->max_readings = (uint32_t)lane->column.max_terms;
  }
}

static bool scheme_holds(ss_scheme_id scheme, ss_kind kind) {
  return scheme == SS_PLAIN || scheme == SS_DET || scheme == SS_RANDOM ||
         (scheme == SS_SEARCH && kind == SS_TEXT) || (scheme == SS_ORE && kind == SS_TIME) ||
         ((scheme == SS_ORE || scheme == SS_ELGAMAL || scheme == SS_SMHE) && kind == SS_NUMBER);
}

static void read_single(layout *plan, secstream_bytes contract, secstream_bytes message,
                        ss_lane *lane) {
  ss_field single;
  ss_type type;
  if (!passes(plan, ss_field_read(message, &single)) ||
      !passes(plan, ss_contract_field(contract, single.name, &lane->field, &type)) ||
      !require(plan, type.kind == single.type.kind && type.scale <= single.type.scale &&
                         scheme_holds(lane->column.scheme, type.kind))) {
    return;
  }
  note_number(plan, &single.type);
  lane->encoding = single.type;
  lane->pads_fully = lane->column.scheme == SS_RANDOM;
  lane->width = 3;
  if (type.kind == SS_NUMBER) {
    lane->width = 1 + ss_type_number_bytes(&single.type);
    lane->column.min = single.type.min;
    lane->column.max = single.type.max;
  } else if (type.kind == SS_TIME) {
    lane->width = 9;
    ss_write_big_endian(lane->time_bounds, 8, (uint64_t)single.type.earliest_millis);
    ss_write_big_endian(lane->time_bounds + 8, 8, SS_YEAR_10000_MILLIS - 1);
    lane->column.min = (secstream_bytes){lane->time_bounds, 8};
    lane->column.max = (secstream_bytes){lane->time_bounds + 8, 8};
  } else if (type.kind == SS_TEXT) {
    lane->width += single.type.max_text_bytes;
  }
  lane->column.max_plain_bytes = lane->column.scheme == SS_SEARCH ? lane->width - 3 : lane->width;
}

static void share_budgets(layout *plan, const ss_stream *stream, ss_lane *lane, size_t item_bytes) {
  bool pooled = lane->scheme->precompute != NULL && item_bytes > 0;
  /* A sum of several readings cannot be guessed from one. */
  bool guessed = pooled && !lane->scheme->uses_sequence &&
                 (lane->slot_count == 0 || (stream->pack == 1 && stream->aggregate_millis == 0));
  if (pooled) {
    lane->pool.item_bytes = ss_size_aligned(item_bytes);
    lane->pool.capacity = ss_larger(plan->pools.depth, guessed && plan->guesses.depth > 0);
    lane->pool.items = reserve(plan, lane->pool.capacity, lane->pool.item_bytes);
    plan->pools.round_bytes = ss_size_sum(plan->pools.round_bytes, lane->pool.item_bytes);
    plan->guess_pool_bytes += guessed ? lane->pool.item_bytes : 0;
  }
  if (guessed || lane->scheme->deterministic) {
    share *budget = guessed ? &plan->guesses : &plan->caches;
    lane->shelf.entry_bytes =
        ss_size_aligned(sizeof(ss_entry) + lane->width + lane->max_ciphertext_bytes);
    lane->shelf.capacity = budget->depth;
    lane->shelf.entries = reserve(plan, lane->shelf.capacity, lane->shelf.entry_bytes);
    budget->round_bytes = ss_size_sum(budget->round_bytes, lane->shelf.entry_bytes);
  }
}

static void attach_scheme(layout *plan, const ss_stream *stream, secstream_bytes family,
                          ss_lane *lane) {
  lane->scheme = ss_scheme_of(lane->column.scheme);
  if (lane->scheme == NULL) {
    passes(plan, SECSTREAM_LEFT_OUT);
    return;
  }
  ss_sizes sizes = {0};
  if (passes(plan, ss_bundle_key(plan->bundle, lane->column.scheme, family, &lane->column.key)) &&
      passes(plan, lane->scheme->measure(&lane->column, &sizes))) {
    lane->max_ciphertext_bytes = sizes.ciphertext;
    lane->state = reserve(plan, 1, sizes.state);
    plan->scratch_bytes = ss_larger(plan->scratch_bytes, sizes.scratch);
    share_budgets(plan, stream, lane, sizes.pool_item);
  }
}

static void read_column(layout *plan, secstream_bytes contract, secstream_bytes message,
                        ss_stream *stream, size_t place) {
  ss_lane dropped;
  ss_lane *lane = stream->lanes != NULL ? &stream->lanes[place] : &dropped;
  uint64_t scheme = ss_wire_value(message, COLUMN_SCHEME);
  if (!passes(plan,
              scheme > SS_SMHE ? SECSTREAM_BUNDLE_TOO_NEW : ss_wire_check(message, "02222"))) {
    return;
  }
  *lane = (ss_lane){.column = {.scheme = (ss_scheme_id)scheme,
                               .key_set = stream->key_set,
                               .contract = stream->contract,
                               .pseudonym = plan->bundle->pseudonym,
                               .boot = {plan->boot, SS_ID_BYTES},
                               .stream = stream->name,
                               .place = (uint32_t)place,
                               .delimiter = ss_wire_bytes(message, COLUMN_DELIMITER)},
                    .offset = stream->plain_bytes};
  if (ss_wire_count(message, COLUMN_SINGLE) > 0) {
    read_single(plan, contract, ss_wire_bytes(message, COLUMN_SINGLE), lane);
  } else {
    read_packed(plan, contract, ss_wire_bytes(message, COLUMN_PACKED), stream, lane);
  }
  lane->max_ciphertext_bytes = lane->width;
  if (plan->status == SECSTREAM_OK && scheme != SS_PLAIN &&
      ss_wire_value(contract, SS_CONTRACT_PLAINTEXT) == 0) {
    attach_scheme(plan, stream, ss_wire_bytes(message, COLUMN_FAMILY), lane);
  }
  stream->plain_bytes += lane->width;
  stream->max_column_bytes +=
      1 + ss_varint_bytes(lane->max_ciphertext_bytes) + lane->max_ciphertext_bytes;
  require(plan, stream->plain_bytes <= INT32_MAX / 2 && stream->max_column_bytes <= INT32_MAX / 2);
}

/* Returns the workspace that the values of a reading take. */
static size_t read_fields(layout *plan, secstream_bytes contract, ss_stream *stream) {
  stream->given_fields = ss_wire_count(contract, SS_CONTRACT_FIELDS);
  stream->all_fields = stream->given_fields + ss_wire_count(contract, SS_CONTRACT_DERIVED);
  stream->fields = reserve(plan, stream->all_fields, sizeof(ss_field));
  size_t bytes = 8;
  size_t place = 0;
  for (ss_wire_field wire; ss_wire_next(&contract, &wire);) {
    ss_field field;
    if ((wire.number != SS_CONTRACT_FIELDS && wire.number != SS_CONTRACT_DERIVED) ||
        !passes(plan, ss_field_read(wire.bytes, &field))) {
      continue;
    }
    bytes = ss_size_sum(bytes, sizeof(ss_value) + note_number(plan, &field.type));
    if (wire.number == SS_CONTRACT_DERIVED && field.type.kind == SS_TEXT) {
      bytes = ss_size_sum(bytes, field.type.max_text_bytes + 7);
    }
    if (stream->fields != NULL) {
      stream->fields[place++] = field;
    }
  }
  return bytes;
}

/* Returns the workspace that they take. */
static size_t read_formulas(layout *plan, const ss_stream *stream) {
  if (stream->all_fields == stream->given_fields) {
    return 0;
  }
  size_t stack_bytes = 0;
  passes(plan, ss_formulas_check(stream->formulas, stream->given_fields, stream->all_fields,
                                 &stack_bytes));
  size_t budget = plan->config->formula_bytes;
  return ss_size_sum(stack_bytes, budget > 0 ? budget : DEFAULT_FORMULA_BYTES);
}

static void find_time_and_device(layout *plan, secstream_bytes contract, ss_stream *stream) {
  ss_type type;
  secstream_bytes name = ss_wire_bytes(contract, SS_CONTRACT_TIME_FIELD);
  if (passes(plan, ss_contract_field(contract, name, &stream->time_field, &type))) {
    require(plan, type.kind == SS_TIME && stream->time_field < stream->given_fields);
  }
  stream->device_field = SS_NO_FIELD;
  ss_wire_field device = ss_wire_find(contract, SS_CONTRACT_DEVICE_FIELD);
  if (device.number != 0 &&
      passes(plan, ss_contract_field(contract, device.bytes, &stream->device_field, &type))) {
    require(plan, stream->device_field < stream->given_fields &&
                      (type.kind == SS_TEXT || type.kind == SS_ENUM ||
                       (type.kind == SS_NUMBER && type.scale == 0)));
  }
}

static void read_stream(layout *plan, secstream_bytes contract, secstream_bytes tag_key,
                        ss_stream *stream) {
  uint32_t partitions = (uint32_t)ss_wire_value(contract, SS_CONTRACT_PARTITIONS);
  uint64_t pane = ss_wire_value(contract, SS_CONTRACT_PANE_MILLIS);
  uint64_t aggregate = ss_wire_value(contract, SS_CONTRACT_AGGREGATE_MILLIS);
  uint32_t pack = (uint32_t)ss_larger((uint32_t)ss_wire_value(contract, SS_CONTRACT_PACK), 1);
  if (!require(plan, partitions > 0 && pane > 0 && pane <= MAX_PERIOD_MILLIS &&
                         aggregate <= MAX_PERIOD_MILLIS && (aggregate == 0 || pack == 1) &&
                         tag_key.length == SECSTREAM_HASH_BYTES)) {
    return;
  }
  *stream = (ss_stream){
      .contract = ss_wire_value(contract, SS_CONTRACT_ID),
      .key_set = ss_wire_value(contract, SS_CONTRACT_PLAINTEXT) != 0 ? 0 : plan->bundle->key_set,
      .pane_millis = (int64_t)pane,
      .aggregate_millis = (int64_t)aggregate,
      .name = ss_wire_bytes(contract, SS_CONTRACT_STREAM),
      .topic = ss_wire_bytes(contract, SS_CONTRACT_TOPIC),
      .tag_key = tag_key,
      .formulas = ss_wire_bytes(contract, SS_CONTRACT_FORMULAS),
      .partition = (uint32_t)ss_read_big_endian(plan->bundle->pseudonym.data, 4) % partitions,
      .pack = pack,
      .max_readings = aggregate > 0 ? MAX_SUMMED : pack,
      .lane_count = ss_wire_count(contract, SS_CONTRACT_COLUMNS)};
  size_t work_bytes = read_fields(plan, contract, stream);
  work_bytes = ss_size_sum(work_bytes, read_formulas(plan, stream));
  find_time_and_device(plan, contract, stream);
  stream->lanes = reserve(plan, stream->lane_count, sizeof(ss_lane));
  secstream_bytes rest = contract;
  secstream_bytes column;
  for (size_t i = 0; ss_wire_each(&rest, SS_CONTRACT_COLUMNS, &column); i++) {
    read_column(plan, contract, column, stream, i);
  }
  stream->open = reserve(plan, stream->max_readings > 1, stream->plain_bytes);
  plan->plain_bytes = ss_larger(plan->plain_bytes, stream->plain_bytes);
  /* A number at another scale and its two bounds are in use at once. */
  work_bytes = ss_size_sum(work_bytes, 4 * plan->number_bytes + 16);
  plan->scratch_bytes = ss_larger(plan->scratch_bytes, work_bytes);
}

static void walk(layout *plan, secstream_device *device) {
  secstream_bytes contracts = plan->bundle->identity;
  secstream_bytes tag_keys = contracts;
  size_t count = ss_wire_count(contracts, SS_IDENTITY_CONTRACTS);
  ss_stream *streams = reserve(plan, count, sizeof(ss_stream));
  secstream_bytes contract;
  secstream_bytes tag_key;
  for (size_t i = 0; ss_wire_each(&contracts, SS_IDENTITY_CONTRACTS, &contract) &&
                     ss_wire_each(&tag_keys, SS_IDENTITY_TAG_KEYS, &tag_key);
       i++) {
    ss_stream dropped;
    read_stream(plan, contract, tag_key, streams != NULL ? &streams[i] : &dropped);
  }
  uint8_t *plain = reserve(plan, 1, plan->plain_bytes);
  uint8_t *scratch = reserve(plan, 1, plan->scratch_bytes);
  if (device != NULL) {
    device->streams = streams;
    device->stream_count = count;
    device->plain = plain;
    device->scratch = scratch;
    device->scratch_bytes = ss_size_aligned(plan->scratch_bytes);
  }
}

static size_t depth_of(const share *budget, size_t bytes) {
  return budget->round_bytes == 0 ? 0 : bytes / budget->round_bytes;
}

/* Walks once without budgets, to learn how far each of them goes. */
static layout survey(const secstream_config *config, const ss_bundle *bundle) {
  static const uint8_t no_boot[SS_ID_BYTES] = {0};
  layout first = {.config = config, .bundle = bundle, .boot = no_boot};
  layout plan = first;
  walk(&first, NULL);
  plan.status = first.status;
  plan.pools.depth = depth_of(&first.pools, config->pool_bytes);
  plan.caches.depth = depth_of(&first.caches, config->cache_bytes);
  /* A guess is made in slices from a pool item. Without pools, its own budget pays for that. */
  size_t overhead = plan.pools.depth == 0 ? first.guess_pool_bytes : 0;
  if (config->speculation_bytes > overhead) {
    plan.guesses.depth = depth_of(&first.guesses, config->speculation_bytes - overhead);
  }
  return plan;
}

secstream_status ss_layout_measure(const secstream_config *config, const ss_bundle *bundle,
                                   size_t *bytes) {
  layout plan = survey(config, bundle);
  if (plan.status == SECSTREAM_OK) {
    walk(&plan, NULL);
    *bytes = plan.used;
  }
  return plan.status;
}

void ss_layout_build(secstream_device *device) {
  layout plan = survey(&device->config, &device->bundle);
  plan.boot = device->boot;
  plan.memory = device->boot_memory;
  walk(&plan, device);
}
