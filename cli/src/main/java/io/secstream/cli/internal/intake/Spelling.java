package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;

/**
 * How one column of one file spells its values. It observes all cells that are not NULL, settles,
 * and only then reads them, so that no row is read by a rule of its own.
 */
interface Spelling {
  /** Whether the cell is likelier a value than a title or a header. Needs no survey. */
  default boolean resembles(String cell) {
    try {
      read(cell);
      return true;
    } catch (InvalidReadingException e) {
      return false;
    }
  }

  default void observe(String cell, long line) {}

  /** Throws {@link UnreadableInputException} if what was observed has no one meaning. */
  default void settle(String file) {}

  /** Throws {@link InvalidReadingException} with the cause and the mend. */
  Value read(String cell);
}
