package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;

/**
 * How one column of one file spells its values. It observes all cells that are not NULL, settles,
 * and only then reads them, so that no row is read by a rule of its own.
 */
interface Spelling {
  default void observe(String cell, long line) {}

  /** Throws {@link UnreadableInputException} if what was observed has no one meaning. */
  default void settle(String file) {}

  /** Throws {@link io.secstream.schema.InvalidReadingException} with the cause and the mend. */
  Value read(String cell);
}
