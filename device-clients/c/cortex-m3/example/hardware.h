/* All that the firmware needs of its hardware. Port this, and the rest stays as it is. */
#ifndef EXAMPLE_HARDWARE_H
#define EXAMPLE_HARDWARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- The chip: chip.c ---- */

void chip_start(void);

/* Runs steadily from power-up. */
uint64_t chip_millis(void);

/* Until a byte comes in, and at most 10 ms. */
void chip_sleep(void);

/* A byte stream to the broker, with flow control, such as a modem in transparent mode. */
void uart_write(const uint8_t *data, size_t length);
bool uart_read(uint8_t *byte);

/* NOR flash, which is read in place. */
enum { FLASH_BLOCKS = 10, FLASH_BLOCK_BYTES = 8192, FLASH_WRITE_BYTES = 4 };
const uint8_t *flash_at(uint32_t offset);
void flash_erase(uint32_t block);
void flash_write(uint32_t offset, const void *data, size_t length);

/* ---- What the host stands in for: stand_ins.c ---- */

/* What the factory wrote into the device. Both fail if it is missing or does not fit. */
bool factory_provision(uint8_t *provision, size_t length);
bool factory_mqtt_password(char *password, size_t capacity);

/* A true random generator. No two boots may get the same bytes. */
bool generator_read(uint8_t *out, size_t length);

typedef struct {
  int64_t unix_millis;
  const char *kilowatts; /* it lasts until the next read */
} sample;

/* False if there is no new one. */
bool sensor_read(sample *out);

int64_t clock_unix_millis(void);

#endif
