package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;

/** How one column of one file spells its times. */
interface TimeSpelling extends Spelling {
  /** Throws {@link io.secstream.schema.InvalidReadingException} with the cause and the mend. */
  ClockTime readClock(String cell);

  @Override
  default Value read(String cell) {
    return readClock(cell).placed(cell, time -> null);
  }
}
